package io.bactrian.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bactrian.Change;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.spi.EntityRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.function.Consumer;

/** A real pipeline between a simulated source and target. */
final class Run implements AutoCloseable {
    final SimTarget target;
    final Pipeline pipeline;
    private final List<List<Change>> log;

    /** {@code dice} chooses every size that must not matter. */
    Run(List<List<Change>> log, SimTarget target, TargetOptions options, Random dice) {
        this(log, target, options, new SimSource(log, 1 + dice.nextInt(30), dice.nextLong()), limits(dice));
    }

    Run(List<List<Change>> log, SimTarget target, TargetOptions options, SimSource source, Limits limits) {
        this.log = log;
        this.target = target;
        this.pipeline = new Pipeline("sim", source, target, options, limits);
        pipeline.start();
    }

    static Limits limits(Random dice) {
        return new Limits(
                List.of(1, 3, 10, 1000).get(dice.nextInt(4)),
                dice.nextInt(5) == 0 ? 600 : 1 << 20,
                1 + dice.nextInt(20),
                Duration.ofMinutes(1),
                Duration.ofNanos(10_000));
    }

    static TargetOptions options(Map<String, String> given) {
        return TargetOptions.parse(given, text -> change -> text);
    }

    /** Waits until the whole log is committed, and no entity that may run has a backlog. */
    Store settle() {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .alias(pipeline.name())
                .untilAsserted(() -> {
                    Store store = target.snapshot();
                    assertThat(store.pipeline).as("%s", pipeline.status()).isNotNull();
                    assertThat(store.pipeline.checkpoint())
                            .as("%s", pipeline.status())
                            .containsEntry("position", Integer.toString(log.size()));
                    assertThat(store.entities.values())
                            .noneMatch(entity -> entity.state() == EntityRecord.State.RUNNING && entity.backlog() > 0);
                    assertThat(store.entities.values())
                            .noneMatch(entity -> entity.state() == EntityRecord.State.HELD
                                    && store.entities
                                                    .get(entity.details().get("heldFor"))
                                                    .state()
                                            == EntityRecord.State.RUNNING);
                    synchronized (target) {
                        assertThat(target.prepared).isEmpty();
                    }
                });
        return target.snapshot();
    }

    /** Gives a command, again and again if a fault gets in its way. */
    void command(Consumer<Pipeline> command) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptionsMatching(
                        failure -> failure instanceof ForbiddenException || failure instanceof NoSuchElementException)
                .untilAsserted(() -> command.accept(pipeline));
    }

    static List<String> records(Store store) {
        return store.exceptions.stream()
                .map(record -> OneAtATime.describe(
                        record.entity(),
                        record.kind(),
                        record.resolution(),
                        record.transactionId(),
                        record.key(),
                        record.existingRow()))
                .sorted()
                .toList();
    }

    @Override
    public void close() throws InterruptedException {
        pipeline.stop();
    }
}
