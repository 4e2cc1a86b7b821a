package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.source.Phase;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline, as operators see it.
 *
 * @param error why it waits or has failed
 * @param lagMillis the age of the oldest change that is not written yet, apart from backlogs; 0 when there is nothing to write
 */
public record PipelineStatus(
        String name, Phase phase, @Nullable String error, long lagMillis) {}
