package io.bactrian.sources.internal.oracle;

import io.bactrian.Transaction;
import io.bactrian.sources.internal.relational.Boundaries;
import io.bactrian.sources.internal.relational.Message;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Debezium passes an Oracle transaction on at its commit, and ends it. A heartbeat is a position only outside of one. */
final class RedoBoundaries implements Boundaries {
    private RedoPosition position;
    private boolean begun;
    private @Nullable Transaction open;

    RedoBoundaries(RedoPosition position) {
        this.position = position;
    }

    @Override
    public @Nullable String before(Message message) {
        switch (message.kind()) {
            case BEGIN -> begun = true;
            case CHANGE -> {
                String id = String.valueOf(message.source("txId"));
                if (open == null || !open.id().equals(id)) {
                    open = new Transaction(
                            id, Objects.toString(message.source("commit_scn"), ""), committedAt(message), false);
                }
            }
            case END -> {
                begun = false;
                open = null;
                return advance(message);
            }
            case HEARTBEAT -> {
                return begun || open != null ? null : advance(message);
            }
            case DDL, OTHER -> {}
        }
        return null;
    }

    private static long committedAt(Message change) {
        String time = change.source("commit_ts_ms");
        return time == null ? change.time() : Long.parseLong(time);
    }

    private String advance(Message message) {
        position = RedoPosition.of(position, message.offset());
        return position.toString();
    }

    @Override
    public @Nullable Transaction transaction() {
        return open;
    }
}
