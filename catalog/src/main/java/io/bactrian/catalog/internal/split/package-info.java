/** Keeps the state apart from the rows, for a target that cannot hold it. */
package io.bactrian.catalog.internal.split;
