package io.bactrian.internal.pipeline;

import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.options.TargetOptions;
import org.jspecify.annotations.Nullable;

/** The rules of each entity in one piece. Consecutive changes mostly share their entity, so it keeps the last. */
final class RuleCache {
    private final Draft draft;
    private final TargetOptions options;
    private final Piece piece;
    private String entity = "";
    private @Nullable Rules rules;

    RuleCache(Draft draft, TargetOptions options, Piece piece) {
        this.draft = draft;
        this.options = options;
        this.piece = piece;
    }

    Rules of(String name) {
        if (rules == null || !name.equals(entity)) {
            entity = name;
            rules = draft.entity(name).rules(options.of(name), piece);
        }
        return rules;
    }
}
