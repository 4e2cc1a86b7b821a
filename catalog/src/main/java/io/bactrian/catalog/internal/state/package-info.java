/** A pipeline's state in the {@code bactrian_*} tables. */
package io.bactrian.catalog.internal.state;
