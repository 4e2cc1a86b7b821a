/** SAP ASE. This is no API. */
package io.bactrian.catalog.ase;
