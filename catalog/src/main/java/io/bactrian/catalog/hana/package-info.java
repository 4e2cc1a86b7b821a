/** SAP HANA. This is no API. */
package io.bactrian.catalog.hana;
