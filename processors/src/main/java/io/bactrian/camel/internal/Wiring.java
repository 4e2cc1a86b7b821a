package io.bactrian.camel.internal;

import io.bactrian.camel.internal.source.Capture;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Target;

/** The two ends of a pipeline, joined by its route. */
public record Wiring(String name, Capture source, Target target, TargetOptions options) {}
