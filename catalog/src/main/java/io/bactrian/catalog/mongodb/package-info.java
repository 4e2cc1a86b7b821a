/** MongoDB. This is no API. */
package io.bactrian.catalog.mongodb;
