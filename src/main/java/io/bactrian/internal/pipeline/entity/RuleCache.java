package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.options.TargetOptions;
import org.jspecify.annotations.Nullable;

/** The rules of each entity in one piece. Consecutive changes mostly share their entity, so it keeps the last. */
public final class RuleCache {
    private final PendingState pending;
    private final TargetOptions options;
    private final Piece piece;
    private String entity = "";
    private @Nullable Rules rules;

    public RuleCache(PendingState pending, TargetOptions options, Piece piece) {
        this.pending = pending;
        this.options = options;
        this.piece = piece;
    }

    public Rules of(String name) {
        if (rules == null || !name.equals(entity)) {
            entity = name;
            rules = pending.entity(name).rules(options.of(name), piece);
        }
        return rules;
    }
}
