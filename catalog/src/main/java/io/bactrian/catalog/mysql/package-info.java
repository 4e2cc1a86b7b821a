/** MySQL, and the parts that products which speak its dialect are made of. This is no API. */
package io.bactrian.catalog.mysql;
