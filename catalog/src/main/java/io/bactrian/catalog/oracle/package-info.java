/** Oracle. This is no API. */
package io.bactrian.catalog.oracle;
