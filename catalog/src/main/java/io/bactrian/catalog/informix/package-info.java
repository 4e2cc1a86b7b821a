/** Informix. This is no API. */
package io.bactrian.catalog.informix;
