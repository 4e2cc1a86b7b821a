/** YugabyteDB. This is no API. */
package io.bactrian.catalog.yugabytedb;
