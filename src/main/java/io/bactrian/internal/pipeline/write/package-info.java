/** Commits batches from the source and from the backlog. */
package io.bactrian.internal.pipeline.write;
