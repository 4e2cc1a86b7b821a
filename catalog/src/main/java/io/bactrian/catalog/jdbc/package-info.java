/** The parts that a {@link io.bactrian.catalog.jdbc.Dialect} is made of, with defaults in standard SQL and JDBC. */
package io.bactrian.catalog.jdbc;
