/** Snowflake. This is no API. */
package io.bactrian.catalog.snowflake;
