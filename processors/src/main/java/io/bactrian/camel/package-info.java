/** The {@code bactrian:} component. */
package io.bactrian.camel;
