/** Gives a target the source's indexes, defaults, constraints and sequence values, at the end of a migration. */
package io.bactrian.catalog.internal.cutover;
