package io.bactrian.internal.pipeline.entity;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.PieceCodec;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.EntityRecord.State;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that is stored about one entity. Only a {@link PendingState}'s own copy is ever changed. */
public final class Entity {
    private static final Set<String> UNSET = Set.of("", "0", "false");
    private static final String FACT = "fact:";

    /** What a reload does with the rows that the source lacks. */
    public enum StaleRowPlan {
        /** As {@code staleRows} says. */
        BY_OPTION,
        /** An operator asked to remove them. */
        DELETE
    }

    /** The source's table, as it was declared last. */
    public Shape shape;

    /** The shape of the change that was written last, after the route's steps. */
    @Nullable
    public Shape written;

    public State state = State.RUNNING;

    @Nullable
    public String error;

    @Nullable
    public String heldFor;

    public long backlog;
    public long backlogBytes;

    /** No transaction before this one is in its backlog. For a stopped entity, it is the blocking one. */
    public long backlogFrom;

    /** How the transaction {@link #onceFor} is to be applied. */
    public Rules.@Nullable Once once;

    public long onceFor;

    /** Transactions up to this one belong to a reload, or are superseded by it. */
    public long reloadUntil;

    /** The strategy that was set live, and overrides the route's. */
    @Nullable
    public InsertConflictStrategy strategy;

    /** Why its rows are to be copied again, once it runs and has caught up. */
    @Nullable
    public String stale;

    /** How many dates {@code invalidDates} has made NULL. */
    public long nulledDates;

    /** Why the automatic reload under way was started. */
    @Nullable
    public String mending;

    /** What its reload has yet to do about rows that the source lacks; null for nothing. */
    @Nullable
    public StaleRowPlan staleRowPlan;

    /** How many such rows its latest reload has removed. */
    public long removed;

    /** Whether its table was empty when it was first seen, and has had no rows but the source's as far as is known. */
    public boolean exclusive;

    /** Whether the route's include and exclude options no longer select it. */
    public boolean deselected;

    /** Whether the source has dropped or renamed its table. */
    public boolean gone;

    /** Why it cannot be proved equal to the source. A verify that finds it equal clears this. */
    @Nullable
    public String doubt;

    /** When {@link #doubt} was last raised, in milliseconds of the epoch. */
    public long doubtedAt;

    @Nullable
    public Verified verified;

    /** Whether a change or a snapshot's row of it could not be decoded, so that a resume has to reload it. */
    public boolean undecodable;

    /** The id of the exception record that it is stopped on; 0 if there is none. */
    public long blockingRecord;

    /** Small named values that other parts keep with the entity. Start a name with the part's own, as in {@code postgres.oid}. */
    public final Map<String, String> facts = new TreeMap<>();

    public boolean hadTable;
    public SnapshotProgress copy = SnapshotProgress.NONE;
    public long[] counts = new long[Count.values().length];

    public Entity(Shape shape) {
        this.shape = shape;
    }

    public String name() {
        return shape.entity();
    }

    /** Whether its live changes are written rather than added to the backlog. */
    public boolean flows() {
        return state == State.RUNNING && backlog == 0;
    }

    /** Whether the source has to read its table. Stale rows can be found only while the table has every change. */
    public boolean needsSnapshot() {
        return !undecodable && (!copy.done() || (staleRowPlan != null && flows()));
    }

    /** Whether a snapshot of it is under way or due, so that its table is known to differ for now. */
    public boolean loading() {
        return !copy.done() || staleRowPlan != null || stale != null;
    }

    /** Whether an automatic reload may remove the rows that the source lacks. */
    public boolean givesUpStaleRows(EntityOptions options) {
        return switch (options.staleRows()) {
            case DELETE -> true;
            case KEEP -> false;
            // A version column tells of another writer, and a skipped truncate of rows that are kept on purpose.
            case AUTO ->
                exclusive
                        && count(Count.SKIPPED) + count(Count.OVERWRITTEN) == 0
                        && options.versionColumn() == null
                        && (options.onTruncate() == EntityOptions.OnTruncate.APPLY || count(Count.DISCARDED) == 0);
        };
    }

    private long count(Count count) {
        return counts[count.ordinal()];
    }

    public void enter(State next, @Nullable String why) {
        state = next;
        error = why;
        heldFor = null;
        blockingRecord = 0;
    }

    /** Sets one of the {@link #facts}; null removes it. */
    public void fact(String name, @Nullable String value) {
        facts.compute(name, (unused, old) -> value);
    }

    public InsertConflictStrategy strategy(EntityOptions options) {
        return strategy != null ? strategy : options.insertConflictStrategy();
    }

    Rules rules(EntityOptions options, Piece piece) {
        if (piece.sequence() <= reloadUntil) {
            boolean superseded = !piece.transaction().snapshot() && !stopsOnTruncate(options, piece);
            return Rules.reload(superseded || (once == Rules.Once.DISCARD && piece.sequence() == onceFor));
        }
        Rules rules = Rules.of(options, strategy(options));
        return once != null && piece.sequence() == onceFor ? rules.with(once) : rules;
    }

    /** No operator has asked for an automatic reload, so it does not get past {@code onTruncate=FAIL}. */
    private boolean stopsOnTruncate(EntityOptions options, Piece piece) {
        return mending != null
                && options.onTruncate() == EntityOptions.OnTruncate.FAIL
                && piece.changes().stream()
                        .anyMatch(change -> change.operation() == Operation.TRUNCATE
                                && change.entity().equals(name()));
    }

    Entity duplicate() {
        Entity twin = new Entity(shape);
        twin.written = written;
        twin.state = state;
        twin.error = error;
        twin.heldFor = heldFor;
        twin.backlog = backlog;
        twin.backlogBytes = backlogBytes;
        twin.backlogFrom = backlogFrom;
        twin.once = once;
        twin.onceFor = onceFor;
        twin.reloadUntil = reloadUntil;
        twin.strategy = strategy;
        twin.stale = stale;
        twin.mending = mending;
        twin.staleRowPlan = staleRowPlan;
        twin.removed = removed;
        twin.nulledDates = nulledDates;
        twin.exclusive = exclusive;
        twin.deselected = deselected;
        twin.gone = gone;
        twin.doubt = doubt;
        twin.doubtedAt = doubtedAt;
        twin.verified = verified;
        twin.undecodable = undecodable;
        twin.blockingRecord = blockingRecord;
        twin.facts.putAll(facts);
        twin.hadTable = hadTable;
        twin.copy = copy;
        twin.counts = counts.clone();
        return twin;
    }

    public EntityRecord toRecord() {
        Map<String, String> details = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Object> put = (name, value) -> {
            if (value != null && !UNSET.contains(value.toString())) {
                details.put(name, value.toString());
            }
        };
        put.accept("shape", encode(shape));
        put.accept("written", written == null ? null : written.equals(shape) ? "=" : encode(written));
        put.accept("heldFor", heldFor);
        put.accept("backlogBytes", backlogBytes);
        put.accept("backlogFrom", backlogFrom);
        put.accept("once", once);
        put.accept("onceFor", onceFor);
        put.accept("reloadUntil", reloadUntil);
        put.accept("strategy", strategy);
        put.accept("stale", stale);
        put.accept("mending", mending);
        put.accept("staleRowPlan", staleRowPlan);
        put.accept("removed", removed);
        put.accept("nulledDates", nulledDates);
        put.accept("exclusive", exclusive);
        put.accept("deselected", deselected);
        put.accept("gone", gone);
        put.accept("doubt", doubt);
        put.accept("doubtedAt", doubtedAt);
        put.accept("verifiedAt", verified == null ? null : verified.at());
        put.accept("unexplained", verified == null ? null : verified.unexplained());
        put.accept("undecodable", undecodable);
        put.accept("blockingRecord", blockingRecord);
        facts.forEach((name, value) -> details.put(FACT + name, value));
        put.accept("hadTable", hadTable);
        put.accept("copying", !copy.done());
        put.accept("reloading", copy.reload());
        put.accept("copied", copy.rows());
        put.accept("copyEstimate", copy.estimate());
        put.accept("copyMillis", copy.millis());
        for (Count count : Count.values()) {
            put.accept(count.name(), counts[count.ordinal()]);
        }
        if (!copy.cursor().isEmpty()) {
            details.put("cursor", copy.cursor());
        }
        return new EntityRecord(name(), state, error, backlog, details);
    }

    public static Entity of(EntityRecord record) {
        Function<String, Optional<String>> text =
                name -> Optional.ofNullable(record.details().get(name));
        Function<String, Long> number = name -> Long.valueOf(text.apply(name).orElse("0"));
        Entity entity = new Entity(decode(text.apply("shape").orElseThrow()));
        entity.written = text.apply("written")
                .map(value -> value.equals("=") ? entity.shape : decode(value))
                .orElse(null);
        entity.state = record.state();
        entity.error = record.error();
        entity.heldFor = text.apply("heldFor").orElse(null);
        entity.backlog = record.backlog();
        entity.backlogBytes = number.apply("backlogBytes");
        entity.backlogFrom = number.apply("backlogFrom");
        entity.once = text.apply("once").map(Rules.Once::valueOf).orElse(null);
        entity.onceFor = number.apply("onceFor");
        entity.reloadUntil = number.apply("reloadUntil");
        entity.strategy =
                text.apply("strategy").map(InsertConflictStrategy::valueOf).orElse(null);
        entity.stale = text.apply("stale").orElse(null);
        entity.mending = text.apply("mending").orElse(null);
        entity.staleRowPlan =
                text.apply("staleRowPlan").map(StaleRowPlan::valueOf).orElse(null);
        entity.removed = number.apply("removed");
        entity.nulledDates = number.apply("nulledDates");
        entity.exclusive = text.apply("exclusive").isPresent();
        entity.deselected = text.apply("deselected").isPresent();
        entity.gone = text.apply("gone").isPresent();
        entity.doubt = text.apply("doubt").orElse(null);
        entity.doubtedAt = number.apply("doubtedAt");
        entity.verified = text.apply("verifiedAt")
                .map(at -> new Verified(Instant.parse(at), number.apply("unexplained")))
                .orElse(null);
        entity.undecodable = text.apply("undecodable").isPresent();
        entity.blockingRecord = number.apply("blockingRecord");
        record.details().forEach((name, value) -> {
            if (name.startsWith(FACT)) {
                entity.facts.put(name.substring(FACT.length()), value);
            }
        });
        entity.hadTable = text.apply("hadTable").isPresent();
        entity.copy = new SnapshotProgress(
                text.apply("copying").isEmpty(),
                text.apply("cursor").orElse(""),
                text.apply("reloading").isPresent(),
                number.apply("copied"),
                number.apply("copyEstimate"),
                number.apply("copyMillis"));
        entity.counts = Arrays.stream(Count.values())
                .mapToLong(count -> number.apply(count.name()))
                .toArray();
        return entity;
    }

    private static String encode(Shape shape) {
        return Base64.getEncoder().encodeToString(PieceCodec.encodeShape(shape));
    }

    private static Shape decode(String text) {
        return PieceCodec.decodeShape(Base64.getDecoder().decode(text));
    }
}
