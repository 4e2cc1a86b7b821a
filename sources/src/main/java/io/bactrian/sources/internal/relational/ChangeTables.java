package io.bactrian.sources.internal.relational;

import io.bactrian.ConfigurationException;
import io.bactrian.Transaction;
import io.bactrian.sources.internal.capture.SourceSql;
import java.math.BigInteger;
import java.sql.Connection;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A server whose capture program copies its log into change tables, as those of SQL Server and Db2 do. A position is the
 * log sequence number of a commit, as Debezium spells it.
 */
public abstract class ChangeTables extends SourceSql implements VendorServer {
    private static final Duration LOOK_AHEAD = Duration.ofSeconds(1);

    /**
     * One change table.
     *
     * @param name as SQL spells it
     * @param identity differs once it has been made anew
     * @param since the position from which it is complete, if the server tells
     */
    public record Capture(
            String name, String identity, @Nullable String since) {}

    private @Nullable Map<String, List<Capture>> captures;
    private final Set<String> interrupted = new HashSet<>();
    private @Nullable String resumedAt;

    protected ChangeTables(Connection connection, String place) {
        super(connection, place);
    }

    /** Adds the tables, and returns the change tables of each, the oldest first. */
    protected abstract Map<String, List<Capture>> describeCaptured(TableDefinitions tables);

    /** The last commit that the capture program has dealt with; nothing if it has never run. */
    protected abstract Optional<String> newest();

    /** Whether a change table has a row of a commit after one position, and up to another. */
    protected abstract boolean hasRows(Capture table, byte[] after, byte[] upTo);

    /** Whether the connector sends heartbeats while it has nothing to read. If not, {@link #hasRowsAfter} is asked. */
    protected abstract boolean beats();

    /** Whether a change table has a later row of the same commit. */
    protected boolean hasRowsAfter(Capture table, byte[] commit, byte[] change) {
        return true;
    }

    /** Why a position is older than what the change tables hold, if the server tells that for all of them. */
    protected Optional<String> prunedAt(String position) {
        return Optional.empty();
    }

    protected static @Nullable String text(byte @Nullable [] lsn) {
        return lsn == null
                ? null
                : new StringBuilder(HexFormat.of().formatHex(lsn))
                        .insert(16, ':')
                        .insert(8, ':')
                        .toString();
    }

    protected static byte[] bytes(String position) {
        if (!position.matches("\\p{XDigit}{8}:\\p{XDigit}{8}:(\\p{XDigit}{2})+")) {
            throw new ConfigurationException(
                    "The pipeline's position " + position
                            + " is not a log sequence number, so its state belongs to another source. Give the route another id.");
        }
        return HexFormat.of().parseHex(position.replace(":", ""));
    }

    public static BigInteger number(String position) {
        return new BigInteger(1, bytes(position));
    }

    /** The one log sequence number of a query, unless that is NULL. */
    protected final Optional<String> lsn(String sql) {
        return query(sql, row -> Optional.ofNullable(text(row.getBytes(1)))).stream()
                .flatMap(Optional::stream)
                .findFirst();
    }

    @Override
    public final void describe(TableDefinitions tables) {
        Map<String, List<Capture>> now = describeCaptured(tables);
        Map<String, List<Capture>> before = captures;
        now.forEach((entity, own) -> {
            String since = own.get(0).since;
            if (before != null
                    ? Collections.disjoint(identities(before.getOrDefault(entity, List.of())), identities(own))
                    : since != null && resumedAt != null && compare(since, resumedAt) > 0) {
                interrupted.add(entity);
            }
        });
        captures = now;
    }

    private static List<String> identities(List<Capture> tables) {
        return tables.stream().map(Capture::identity).toList();
    }

    @Override
    public final boolean wasInterrupted(String entity) {
        return interrupted.remove(entity);
    }

    private List<Capture> all() {
        return captures == null
                ? List.of()
                : captures.values().stream().flatMap(List::stream).toList();
    }

    @Override
    public final Optional<String> gapAt(String position) {
        resumedAt = position;
        return prunedAt(position)
                .or(() -> newest().filter(newest -> compare(newest, position) < 0)
                        .map(newest -> "The source's changes end at " + newest + ", before the pipeline's position "
                                + position + ". The source was restored or replaced."));
    }

    @Override
    public final int compare(String position, String other) {
        return number(position).compareTo(number(other));
    }

    /** Each change of a transaction has a lower number than its commit, so Debezium takes all of them as read. */
    @Override
    public final Map<String, Object> offset(String position) {
        return new HashMap<>(Map.of("commit_lsn", position, "change_lsn", position, "event_serial_no", 1L));
    }

    @Override
    public final String position(@Nullable String soFar, Map<String, ?> offset) {
        return String.valueOf(offset.get("commit_lsn"));
    }

    @Override
    public final boolean hasLog() {
        return newest().isPresent();
    }

    @Override
    public final boolean hasChangeTables() {
        return true;
    }

    @Override
    public final Boundaries boundaries(String position) {
        return new Commits(position);
    }

    /**
     * These connectors announce the end of a transaction only when the next one begins, which may be never. It has ended
     * when two heartbeats have nothing between them, or no change table has more of it.
     */
    private final class Commits implements Boundaries {
        private String ended;
        private @Nullable Transaction open;
        /** By entity, within the open transaction. Across tables, Db2's connector does not send in the order of these numbers. */
        private final Map<String, String> lastChanges = new HashMap<>();

        private @Nullable Map<String, ?> lastBeat;
        private long lastLook = System.nanoTime() - LOOK_AHEAD.toNanos();

        Commits(String position) {
            this.ended = position;
        }

        @Override
        public @Nullable String before(Message message) {
            if (message.kind() == Message.Kind.HEARTBEAT) {
                boolean idle = message.offset().equals(lastBeat);
                lastBeat = message.offset();
                return idle && ChangeTables.this.beats() ? end() : null;
            } else if (message.kind() != Message.Kind.CHANGE) {
                return null;
            }
            lastBeat = null;
            String commit = String.valueOf(message.source("commit_lsn"));
            String position = null;
            if (open == null || !open.id().equals(commit)) {
                position = end();
                lastChanges.clear();
                open = compare(commit, ended) <= 0 ? null : new Transaction(commit, commit, message.time(), false);
            }
            lastChanges.put(message.entity(), String.valueOf(message.source("change_lsn")));
            return position;
        }

        private @Nullable String end() {
            if (open == null) {
                return null;
            }
            ended = open.id();
            open = null;
            return ended;
        }

        @Override
        public @Nullable Transaction transaction() {
            return open;
        }

        /** The position also moves on past commits that change no captured table, or the clean-up would overtake it. */
        @Override
        public @Nullable String quiet() {
            if (open != null) {
                return ChangeTables.this.beats() || hasMore(bytes(open.id())) ? null : end();
            } else if (System.nanoTime() - lastLook < LOOK_AHEAD.toNanos()) {
                return null;
            }
            lastLook = System.nanoTime();
            String newest = newest().orElse(ended);
            if (compare(newest, ended) <= 0
                    || all().stream().anyMatch(table -> hasRows(table, bytes(ended), bytes(newest)))) {
                return null;
            }
            ended = newest;
            return newest;
        }

        private boolean hasMore(byte[] commit) {
            return captures != null
                    && captures.entrySet().stream().anyMatch(entity -> {
                        String last = lastChanges.get(entity.getKey());
                        byte[] heard = last == null ? new byte[commit.length] : bytes(last);
                        return entity.getValue().stream().anyMatch(table -> hasRowsAfter(table, commit, heard));
                    });
        }

        @Override
        public boolean beats() {
            return ChangeTables.this.beats();
        }
    }
}
