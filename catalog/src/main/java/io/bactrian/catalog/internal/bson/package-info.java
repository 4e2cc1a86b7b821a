/** How MongoDB's documents travel in a row. No API. */
package io.bactrian.catalog.internal.bson;
