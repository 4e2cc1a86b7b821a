/** Azure Cosmos DB. This is no API. */
package io.bactrian.catalog.cosmosdb;
