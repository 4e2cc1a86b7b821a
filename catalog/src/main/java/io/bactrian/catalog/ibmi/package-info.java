/** Db2 for IBM i. This is no API. */
package io.bactrian.catalog.ibmi;
