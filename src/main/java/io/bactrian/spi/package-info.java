/**
 * What a target implements. A target says what happened and never decides what to do about it: strategy logic stands
 * once, in the core.
 */
package io.bactrian.spi;
