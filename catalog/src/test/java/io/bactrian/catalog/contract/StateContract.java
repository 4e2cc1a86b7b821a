package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.Notification;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The state store. */
public abstract class StateContract extends Bench {
    private static final String AWKWARD = "a\0b 'é🐫' \\u0041 \ud800 ";
    private static final Instant NOON = Instant.parse("2025-10-26T00:30:00.000001Z");

    private String pipeline;
    private StateStore store;

    @BeforeEach
    protected void install() {
        pipeline = unique(AWKWARD);
        store = session.state(pipeline);
        if (!store.installed()) {
            store.install();
        }
    }

    private static ExceptionRecord record(long id, String entity, Kind kind, Resolution resolution, Object key) {
        return new ExceptionRecord(
                id, entity, NOON, kind, resolution, Map.of("id", key), null, null, "insert", "error", "7", "0/1");
    }

    @Test
    protected void theLeaseGoesToOneProcessAndFencesTheOthers() {
        assertThat(store.pipeline()).isEmpty();
        assertThat(store.acquire(null, "first")).isTrue();
        session.commit();
        assertThat(store.acquire(null, "late")).isFalse();
        session.rollback();

        PipelineRecord seen = store.pipeline().orElseThrow();
        assertThat(seen).isEqualTo(new PipelineRecord(1, 0, "first", Map.of()));
        assertThat(store.renew(1)).isTrue();
        assertThat(store.acquire(seen, "second")).isFalse();
        assertThat(store.checkpoint(1, Map.of(AWKWARD, AWKWARD))).isTrue();
        assertThat(store.checkpoint(1, Map.of(AWKWARD, AWKWARD))).isTrue();
        session.commit();

        assertThat(store.acquire(store.pipeline().orElseThrow(), "second")).isTrue();
        assertThat(List.of(store.renew(1), store.checkpoint(1, Map.of()))).containsOnly(false);
        store.release(1);
        assertThat(store.pipeline()).contains(new PipelineRecord(2, 1, "second", Map.of(AWKWARD, AWKWARD)));
        store.release(2);
        assertThat(store.pipeline().orElseThrow().owner()).isNull();
        assertThat(session.state(pipeline + " ").pipeline()).isEmpty();
    }

    @Test
    protected void anEpochIsAbandonedOnceItsSessionEnds() {
        try (Session holder = target.open()) {
            holder.state(pipeline).announce(1);
            holder.rollback();
            assertThat(store.abandoned(1)).isFalse();
            assertThat(List.of(store.abandoned(2), session.state("other").abandoned(1)))
                    .containsOnly(subject.has(Gap.LOCKS));
        }
        assertThat(store.abandoned(1)).isEqualTo(subject.has(Gap.LOCKS));
    }

    @Test
    protected void aRollbackUndoesTheState() {
        store.acquire(null, "owner");
        store.append(List.of(new BacklogRecord(1, 0, "a", new byte[] {1})));
        session.commit();
        store.checkpoint(1, Map.of("at", "9"));
        store.removeBacklog("a", 0, 9);
        store.save(List.of(new EntityRecord("a", EntityRecord.State.PAUSED, null, 0, Map.of())));
        store.record(List.of(record(1, "a", Kind.ERROR, Resolution.STOPPED, 1L)));
        session.rollback();
        assertThat(store.pipeline().orElseThrow().checkpoint()).isEmpty();
        assertThat(store.backlog(Set.of("a"), -1, 0, 9)).hasSize(1);
        assertThat(store.entities()).isEmpty();
        assertThat(store.exceptions(Long.MAX_VALUE, 9)).isEmpty();
    }

    @Test
    protected void entitiesAreInsertedOrReplaced() {
        EntityRecord upper = new EntityRecord("A", EntityRecord.State.RUNNING, null, 0, Map.of());
        EntityRecord lower = new EntityRecord("a", EntityRecord.State.STOPPED, AWKWARD, 3, Map.of("k", AWKWARD));
        EntityRecord longer = new EntityRecord("b".repeat(5000), EntityRecord.State.HELD, null, 1, Map.of());
        store.save(List.of(upper, new EntityRecord("a", EntityRecord.State.RUNNING, null, 0, Map.of())));
        store.save(List.of(upper, lower, longer));
        store.save(List.of());
        assertThat(store.entities()).containsExactly(upper, lower, longer);
    }

    @Test
    protected void theBacklogIsReadInOrderFromAnyPoint() {
        byte[] full = new byte[BacklogRecord.MAX_PAYLOAD];
        new Random(1).nextBytes(full);
        store.append(IntStream.range(0, 300)
                .mapToObj(i ->
                        new BacklogRecord(99 - i / 3, i % 3, i % 3 == 1 ? "B" : "b", i == 0 ? full : new byte[i % 2]))
                .toList());
        Function<List<BacklogRecord>, List<String>> show = page -> page.stream()
                .map(r -> r.transaction() + "." + r.part() + r.entity())
                .toList();
        assertThat(show.apply(store.backlog(Set.of("b", "B"), 9, 1, 3))).containsExactly("9.2b", "10.0b", "10.1B");
        assertThat(store.backlog(Set.of("b"), 98, 2, 1).get(0).payload()).isEqualTo(full);
        assertThat(store.backlog(Set.of(), -1, 0, 9)).isEmpty();
        store.removeBacklog("B", 1, 98);
        assertThat(show.apply(store.backlog(Set.of("B"), -1, 0, 9))).containsExactly("0.1B", "99.1B");
    }

    @Test
    protected void anExceptionKeepsItsRows() {
        Map<String, Object> row =
                new LinkedHashMap<>(Map.of("n", 7L, "price", new BigDecimal("1.10"), "yes", true, AWKWARD, AWKWARD));
        row.put("nothing", null);
        ExceptionRecord first = new ExceptionRecord(
                1,
                AWKWARD,
                NOON,
                Kind.INSERT_EXISTS,
                Resolution.SKIPPED,
                Map.of("id", 7L),
                row,
                Map.of(),
                "insert ?",
                AWKWARD,
                "",
                "0/1");
        store.record(List.of(
                first,
                record(2, "a", Kind.ERROR, Resolution.STOPPED, new byte[] {1}),
                record(3, "a", Kind.ERROR, Resolution.STOPPED, Double.NaN)));
        assertThat(store.exceptions(2, 9)).containsExactly(first);
        assertThat(store.exceptions(9, 2))
                .extracting(each -> each.key().get("id"))
                .containsExactly("NaN", "\\x01");
    }

    @Test
    protected void manyExceptionsAtOnceComeBackAsTheyWere() {
        String text = AWKWARD + "\"\t\r\n\\N\\.\u001f\u007f";
        List<ExceptionRecord> records = IntStream.rangeClosed(1, 120)
                .mapToObj(i -> new ExceptionRecord(
                        i,
                        "entity" + i / 50,
                        NOON.minus(Duration.ofDays(i / 3 * 400L)),
                        i % 7 == 0 ? Kind.ERROR : Kind.INSERT_EXISTS,
                        Resolution.SKIPPED,
                        Map.of("id", -1L - i),
                        i % 5 == 0 ? null : Map.of(text, text.repeat(i % 4 * 10)),
                        i % 2 == 0 ? null : Map.of("n", Long.MIN_VALUE),
                        i < 60 ? text : "",
                        text + i,
                        Integer.toString(i / 10),
                        "0/1"))
                .toList();
        store.record(records);
        assertThat(store.exceptions(999, 999)).containsExactlyInAnyOrderElementsOf(records);
    }

    @Test
    protected void anExceptionOfAnySizeIsStoredWhole() {
        Map<String, Object> row = Map.of("id", 1L, "text", "'é".repeat(4_500_000));
        ExceptionRecord huge = new ExceptionRecord(
                1,
                "a",
                NOON,
                Kind.ERROR,
                Resolution.DISMISSED,
                Map.of("id", 1L),
                row,
                row,
                "",
                "e".repeat(999),
                "7",
                "0/1");
        store.record(List.of(huge));
        assertThat(store.exceptions(2, 1).equals(List.of(huge))).isTrue();
        store.expireExceptions(NOON.plusSeconds(1), Set.of());
        store.record(List.of(record(1, "a", Kind.ERROR, Resolution.STOPPED, 2L)));
        assertThat(store.exceptions(2, 1).get(0).incomingRow() == null).isTrue();
    }

    @Test
    protected void aKeyIsSkippedWhileItsRecordIsOpen() {
        store.record(IntStream.range(0, 1500)
                .mapToObj(i ->
                        record(i, "a", i == 3 ? Kind.UPDATE_MISSING : Kind.INSERT_EXISTS, Resolution.SKIPPED, (long) i))
                .toList());
        assertThat(store.resolve(2, Resolution.SKIPPED, Resolution.APPLIED)).isTrue();
        assertThat(store.resolve(2, Resolution.SKIPPED, Resolution.DISMISSED)).isFalse();
        List<Map<String, Object>> keys = IntStream.rangeClosed(0, 1500)
                .mapToObj(i -> Map.<String, Object>of("id", new BigDecimal(i + ".0")))
                .toList();
        assertThat(store.skipped("a", keys))
                .isEqualTo(IntStream.rangeClosed(0, 1500)
                        .mapToObj(i -> i != 2 && i != 3 && i != 1500)
                        .toList());
        assertThat(store.skipped("A", keys)).containsOnly(false);
        assertThat(session.state("other").skipped("a", keys)).containsOnly(false);
    }

    @Test
    protected void aKeyIsKeptIfItsNewestRecordChoseTheTargetsRow() {
        store.record(List.of(
                record(1, "a", Kind.INSERT_EXISTS, Resolution.SKIPPED, 1L),
                record(2, "a", Kind.INSERT_EXISTS, Resolution.SKIPPED, 2L),
                record(3, "a", Kind.INSERT_EXISTS, Resolution.OVERWRITTEN, 3L),
                record(4, "a", Kind.INSERT_EXISTS, Resolution.OVERWRITTEN, 4L),
                record(5, "a", Kind.INSERT_EXISTS, Resolution.SKIPPED, 5L),
                record(6, "a", Kind.UPDATE_EXISTS, Resolution.OVERWRITTEN, 5L),
                record(7, "a", Kind.UPDATE_MISSING, Resolution.SKIPPED, 6L),
                record(8, "a", Kind.INSERT_EXISTS, Resolution.APPLIED, 7L)));
        List<Map<String, Object>> keys = IntStream.rangeClosed(1, 8)
                .mapToObj(i -> Map.<String, Object>of("id", (long) i))
                .toList();
        assertThat(store.skippedRecords("a", keys)).containsExactlyInAnyOrder(1L, 2L, 5L);
        assertThat(store.resolveAll(List.of(2L, 5L, 7L), Resolution.SKIPPED, Resolution.DISMISSED))
                .isTrue();
        assertThat(store.resolveAll(List.of(4L, 6L), Resolution.OVERWRITTEN, Resolution.DISMISSED))
                .isTrue();
        assertThat(store.resolveAll(List.of(3L), Resolution.OVERWRITTEN, Resolution.UNDONE))
                .isTrue();
        assertThat(store.resolveAll(List.of(3L), Resolution.OVERWRITTEN, Resolution.UNDONE))
                .isFalse();
        assertThat(store.kept("a", keys)).containsExactly(true, true, true, false, false, false, false, false);
        assertThat(store.kept("b", keys)).containsOnly(false);
        store.expireExceptions(NOON.plusSeconds(1), Set.of());
        assertThat(store.exceptions(9, 9)).extracting(ExceptionRecord::id).containsExactly(5L, 3L, 2L);
    }

    @Test
    protected void recordsAreSearchedAndCountedExactly() {
        store.save(List.of(
                new EntityRecord("a_b", EntityRecord.State.RUNNING, null, 0, Map.of()),
                new EntityRecord("aXb", EntityRecord.State.RUNNING, null, 0, Map.of())));
        store.record(List.of(
                record(1, "a_b", Kind.INSERT_EXISTS, Resolution.SKIPPED, 7L),
                record(2, "a_b", Kind.UPDATE_MISSING, Resolution.SKIPPED, 77L),
                record(3, "aXb", Kind.ERROR, Resolution.STOPPED, "7"),
                record(4, "aXb", Kind.INSERT_EXISTS, Resolution.SKIPPED, AWKWARD)));
        Map<StateStore.Search, List<Long>> expected = Map.of(
                new StateStore.Search(null, Set.of(), Map.of("id", "7"), Set.of()), List.of(3L, 1L),
                new StateStore.Search(null, Set.of(), Map.of("id", AWKWARD), Set.of()), List.of(4L),
                new StateStore.Search(null, Set.of(), Map.of("id", "%"), Set.of()), List.of(),
                new StateStore.Search(null, Set.of(), Map.of("other", "7"), Set.of()), List.of(),
                new StateStore.Search("a_b", Set.of(), Map.of(), Set.of()), List.of(2L, 1L),
                new StateStore.Search("aXb", Set.of(Resolution.SKIPPED), Map.of(), Set.of()), List.of(4L),
                new StateStore.Search(null, Set.of(), Map.of(), Set.of(2L, 3L, 8L)), List.of(3L, 2L));
        expected.forEach((search, ids) -> {
            assertThat(store.search(search, 9, 9, true))
                    .extracting(ExceptionRecord::id)
                    .as("%s", search)
                    .isEqualTo(ids);
            assertThat(store.search(search, 9, 9, false))
                    .extracting(ExceptionRecord::id)
                    .isEqualTo(ids);
            assertThat(store.count(search, 9)).as("%s", search).isEqualTo(ids.size());
        });
    }

    @Test
    protected void aPageOfLargeRecordsEndsEarly() {
        Map<String, Object> row = Map.of("text", "x".repeat(300_000));
        store.record(IntStream.rangeClosed(1, 6)
                .mapToObj(i -> new ExceptionRecord(
                        i, "a", NOON, Kind.ERROR, Resolution.SKIPPED, Map.of("id", 1L), row, row, "", "", "7", "0/1"))
                .toList());
        StateStore.Search all = new StateStore.Search(null, Set.of(), Map.of(), Set.of());
        assertThat(store.search(all, 9, 9, true).size()).isBetween(1, 4);
        assertThat(store.search(all, 9, 9, false).size()).isEqualTo(6);
        assertThat(store.exceptions(9, 9).stream().map(each -> row.equals(each.existingRow())))
                .hasSize(6)
                .containsOnly(true);
    }

    @Test
    protected void expirySparesStopsAndProtectedKeys() {
        store.record(List.of(
                record(1, "a", Kind.ERROR, Resolution.STOPPED, 1L),
                record(2, "a", Kind.INSERT_EXISTS, Resolution.SKIPPED, 2L),
                record(3, "a", Kind.UPDATE_MISSING, Resolution.SKIPPED, 3L),
                record(4, "a", Kind.INSERT_EXISTS, Resolution.OVERWRITTEN, 4L),
                record(5, "b", Kind.INSERT_EXISTS, Resolution.SKIPPED, 5L)));
        store.expireExceptions(NOON, Set.of());
        assertThat(store.exceptions(9, 9)).hasSize(5);
        store.expireExceptions(NOON.plusNanos(1001), Set.of("a"));
        assertThat(store.exceptions(9, 9)).extracting(ExceptionRecord::id).containsExactly(2L, 1L);
    }

    @Test
    protected void notificationsComeNewestFirst() {
        List<Notification> all = IntStream.range(0, 4)
                .mapToObj(i -> new Notification(
                        i, NOON, Notification.Level.WARNING, pipeline, i == 3 ? null : "a", "title", AWKWARD))
                .toList();
        store.publish(all);
        assertThat(store.notifications(2)).containsExactly(all.get(3), all.get(2));
        store.expireNotifications(3);
        assertThat(store.notifications(9)).containsExactly(all.get(3));
    }

    @Test
    protected void aJournalKeepsEntriesOfAnySizeInOrder() {
        byte[] large = new byte[2 * BacklogRecord.MAX_PAYLOAD + 1];
        new Random(2).nextBytes(large);
        store.appendJournal("j", 9, new byte[0]);
        store.appendJournal("j", 10, large);
        store.appendJournal("J", 1, new byte[] {1});
        assertThat(store.journal("j")).containsExactly(new byte[0], large);
        store.clearJournal("j");
        assertThat(store.journal("j")).isEmpty();
        assertThat(store.journal("J")).hasSize(1);
    }

    @Test
    protected void theTablesGoWithTheLastPipelineAndComeBackInARace() {
        store.acquire(null, "owner");
        store.record(List.of(record(1, "a", Kind.ERROR, Resolution.STOPPED, 1L)));
        session.state("other").acquire(null, "owner");
        session.commit();
        store.remove();
        assertThat(store.installed()).isTrue();
        assertThat(store.pipeline()).isEmpty();
        assertThat(store.exceptions(9, 9)).isEmpty();
        session.rollback();
        forgetPipelines();
        session.state("other").remove();
        assertThat(store.installed()).isFalse();
        assertThat(session.describe("bactrian_exceptions")).isEmpty();
        session.rollback();

        Stream.generate(() -> CompletableFuture.runAsync(this::installInOwnSession, work -> new Thread(work).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(store.installed()).isTrue();
    }

    protected void forgetPipelines() {
        sql("delete from bactrian_pipelines");
    }

    protected void markFormat(int version, boolean present) {
        sql(
                present
                        ? "insert into bactrian_format (version) values (" + version + ")"
                        : "delete from bactrian_format where version = " + version);
    }

    private void installInOwnSession() {
        try (Session other = target.open()) {
            other.state(pipeline).install();
        }
    }

    @Test
    protected void aNewerFormatIsRefused() {
        session.rollback();
        markFormat(99, true);
        try {
            assertThatThrownBy(store::install)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("format 99");
        } finally {
            session.rollback();
            markFormat(99, false);
        }
    }
}
