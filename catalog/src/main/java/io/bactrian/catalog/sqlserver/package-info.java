/** SQL Server. This is no API. */
package io.bactrian.catalog.sqlserver;
