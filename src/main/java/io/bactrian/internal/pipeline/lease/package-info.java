/** The right to write for a pipeline, and the commit of its state. */
package io.bactrian.internal.pipeline.lease;
