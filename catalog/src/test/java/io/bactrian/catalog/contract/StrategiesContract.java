package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The three strategies, a stop and a resume, through a real pipeline. */
abstract class StrategiesContract extends Bench {
    /** A short lease, since a target without locks makes the next process wait it out. */
    private static final Limits LIMITS = new Limits(
            Limits.DEFAULT.chunk(),
            Limits.DEFAULT.memory(),
            Limits.DEFAULT.slice(),
            Duration.ofSeconds(8),
            Limits.DEFAULT.pause());

    private String name;
    private Table table;
    private Shape people;
    private Shape others;
    private ScriptedSource source;
    private Pipeline pipeline;

    /** The target holds the person 2, and lacks the other table. */
    private void start(String... options) {
        start(people(row(2, "kept")), options);
    }

    private void start(Table existing, String... options) {
        name = unique("shop");
        table = existing;
        people = new Shape("app", table.name(), List.of(ID, NAME), List.of("id"));
        others = new Shape("app", unique("other"), List.of(ID, NAME), List.of("id"));
        source = new ScriptedSource(people, others);
        run(options);
    }

    private void run(String... options) {
        Map<String, String> given = Stream.of(options)
                .map(each -> each.split("="))
                .collect(Collectors.toMap(each -> each[0], each -> each[1]));
        pipeline = new Pipeline(name, source, target, TargetOptions.parse(given, expression -> null), LIMITS);
        pipeline.start();
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (pipeline != null) {
            pipeline.stop();
            pipeline = null;
        }
    }

    private void collide() {
        source.commit(transaction -> List.of(
                Change.insert(Row.of(people, 1L, "one"), transaction),
                Change.insert(Row.of(others, 1L, "other"), transaction),
                Change.insert(Row.of(people, 2L, "two"), transaction),
                Change.insert(Row.of(people, 3L, "three"), transaction)));
    }

    private void expect(String... rows) {
        await().pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(rows(table)).containsExactly(rows));
    }

    private List<String> records() {
        List<ExceptionRecord> records = session.state(name).exceptions(Long.MAX_VALUE, 9);
        session.rollback();
        return records.stream()
                .map(each ->
                        each.kind() + " " + each.resolution() + " " + each.key().values())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRANSACTIONAL", "BATCH_OPTIMIZED", "BULK"})
    void upsertOverwrites(String mode) {
        start("applyMode=" + mode);
        collide();
        expect("1|one", "2|two", "3|three");
        source.commit(transaction -> List.of(
                Change.update(Row.of(people, 1L, "one"), Row.of(people, 4L, "moved"), transaction),
                Change.update(null, Row.of(people, 2L, "changed"), transaction),
                Change.delete(Row.of(people, 3L, "three"), transaction)));
        expect("2|changed", "4|moved");
        assertThat(records()).isEmpty();
    }

    @Test
    void skipKeepsTheRowAndWritesTheRest() {
        start("insertConflictStrategy=SKIP");
        collide();
        expect("1|one", "2|kept", "3|three");
        assertThat(records()).containsExactly("INSERT_EXISTS SKIPPED [2]");
        assertThat(pipeline.notifications())
                .extracting(Notification::title)
                .contains("Duplicate rows skipped on " + people.entity());
    }

    @Test
    void failStopsOneEntityUntilItIsResumedAfterARestart() throws InterruptedException {
        start("insertConflictStrategy=FAIL");
        collide();
        source.commit(transaction -> List.of(Change.update(null, Row.of(people, 1L, "later"), transaction)));
        assertThat(pipeline.entity(people.entity()).state()).isEqualTo(State.STOPPED);
        assertThat(records()).containsExactly("INSERT_EXISTS STOPPED [2]");
        expect("2|kept");
        assertThat(rows(describe(others.table()))).containsExactly("1|other");

        stop();
        run("insertConflictStrategy=FAIL");
        source.commit(transaction -> List.of(Change.insert(Row.of(people, 4L, "four"), transaction)));
        assertThat(pipeline.entity(people.entity()).backlog()).isEqualTo(5);
        sql("delete from " + table.name());
        pipeline.resume(people.entity(), null);
        expect("1|later", "2|two", "3|three", "4|four");
    }

    @Test
    void aValueThatDoesNotFitStopsTheEntityEvenUnderSkip() {
        start(table("id int not null primary key, name varchar(4)"), "insertConflictStrategy=SKIP");
        collide();
        assertThat(pipeline.entity(people.entity()).error())
                .containsIgnoringCase("column name")
                .containsIgnoringCase("id=3");
        expect();
        pipeline.resume(people.entity(), Rules.Once.DISCARD);
        expect("1|one", "2|two");
    }

    @Test
    void aRefusalByTheServerLeavesNothingOfTheTransaction() {
        start(table("id int not null primary key, name varchar(9) not null"));
        source.commit(transaction -> List.of(
                Change.insert(Row.of(people, 1L, "one"), transaction),
                Change.insert(Row.of(people, 2L, null), transaction)));
        assertThat(pipeline.entity(people.entity()).state()).isEqualTo(State.STOPPED);
        expect();
    }

    @Test
    void aTableWithoutAKeyIsWarnedOf() {
        assumeTrue(subject.has(Gap.KEYLESS_TABLES), "every table has a key");
        start(created(List.of(), ID, NAME), "insertConflictStrategy=FAIL");
        collide();
        assertThat(pipeline.entity(people.entity()).warning()).contains("FAIL cannot take effect", table.id());
    }

    @Test
    void threadsCommitTogetherInTwoPhases() {
        assumeTrue(subject.has(Gap.TWO_PHASE), "the product has no two-phase commit");
        start("insertConflictStrategy=SKIP", "applyThreads=3", "commitScope=GLOBAL");
        collide();
        expect("1|one", "2|kept", "3|three");
    }
}
