/** Couchbase. This is no API. */
package io.bactrian.catalog.couchbase;
