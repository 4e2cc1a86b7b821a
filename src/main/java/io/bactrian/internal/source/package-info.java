/** What a change source and a pipeline know of each other. */
package io.bactrian.internal.source;
