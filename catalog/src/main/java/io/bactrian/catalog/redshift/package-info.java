/** Amazon Redshift. This is no API. */
package io.bactrian.catalog.redshift;
