/** GridGain. This is no API. */
package io.bactrian.catalog.gridgain;
