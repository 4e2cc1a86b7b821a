/** Vertica. This is no API. */
package io.bactrian.catalog.vertica;
