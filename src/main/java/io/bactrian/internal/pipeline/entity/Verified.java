package io.bactrian.internal.pipeline.entity;

import java.time.Instant;

/**
 * The result of an entity's last verify in the running pipeline.
 *
 * @param unexplained the differing rows that neither lag nor an exception record explains; 0 means equal
 */
public record Verified(Instant at, long unexplained) {}
