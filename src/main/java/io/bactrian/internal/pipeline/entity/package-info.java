/** The state of a pipeline and of its entities: committed, and pending. */
package io.bactrian.internal.pipeline.entity;
