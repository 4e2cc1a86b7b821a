/** MariaDB. This is no API. */
package io.bactrian.catalog.mariadb;
