/** Db2, and the parts that its family shares. This is no API. */
package io.bactrian.catalog.db2;
