/** Joins a database's snapshots and its log, whatever the product. */
package io.bactrian.sources.internal.capture;
