/** CockroachDB. This is no API. */
package io.bactrian.catalog.cockroachdb;
