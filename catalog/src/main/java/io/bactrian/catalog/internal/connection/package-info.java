/** One JDBC connection: its transaction, its errors and its tables. */
package io.bactrian.catalog.internal.connection;
