/** SingleStore. This is no API. */
package io.bactrian.catalog.singlestore;
