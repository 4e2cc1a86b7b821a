package io.bactrian.sources.internal.relational;

import io.bactrian.Row;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.debezium.JournalHistory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Debezium's snapshot, once it is whole and exact. It is read in the order of the keys, so a copy can go on from any row. */
final class StagedSnapshot implements Snapshot {
    private final VendorServer server;
    private final SnapshotStage stage;
    private final String position;
    private final List<byte[]> history;
    private final boolean first;
    private @Nullable Feed following;

    /** {@code first}: whether the pipeline's log begins here, with this schema history. */
    StagedSnapshot(VendorServer server, SnapshotStage stage, String position, List<byte[]> history, boolean first) {
        this.server = server;
        this.stage = stage;
        this.position = position;
        this.history = history;
        this.first = first;
    }

    /** A log that has caught up with a later snapshot keeps its own position, which knows the transactions still open. */
    @Override
    public String position() {
        return following != null ? following.position() : position;
    }

    @Override
    public boolean includes(String reached) {
        return server.compare(reached, position) <= 0;
    }

    @Override
    public boolean endsAt(String reached) {
        return server.hasChangeTables() && server.compare(reached, position) == 0;
    }

    @Override
    public void remember(Feed feed) {
        if (first) {
            history.forEach(JournalHistory.journal(feed));
        } else {
            following = feed;
        }
        stage.uncertain()
                .forEach(
                        entity -> feed.refuse(
                                entity,
                                entity + " has no key, and was written to while it was copied, so"
                                        + " its copy may lack those changes. Reload it while nothing writes to it, or give it a primary key, and resume."));
    }

    @Override
    public Rows read(String entity, String cursor) {
        return stage.read(entity, cursor);
    }

    @Override
    public List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        return SnapshotStage.precede(rows, cursor);
    }

    @Override
    public void close() {
        stage.close();
    }
}
