/** Applies independent parts of a batch on several threads. */
package io.bactrian.internal.pipeline.lanes;
