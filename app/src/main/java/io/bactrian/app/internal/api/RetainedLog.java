package io.bactrian.app.internal.api;

import static java.util.Objects.requireNonNull;

import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.sources.internal.capture.SourceDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** How much log each source keeps. A source is asked seldom and aside, so that one which is away holds no scrape up. */
final class RetainedLog {
    private static final Duration FRESH = Duration.ofSeconds(15);

    /** {@code soon} is what the source answers within a second, or else nothing. */
    private record Question(
            Instant asked, CompletableFuture<OptionalLong> answer, CompletableFuture<OptionalLong> soon) {}

    private final Pipelines pipelines;
    private final Executor threads;
    private final Map<String, Question> questions = new ConcurrentHashMap<>();

    RetainedLog(Pipelines pipelines, Executor threads) {
        this.pipelines = pipelines;
        this.threads = threads;
    }

    OptionalLong bytes(String pipeline) {
        Question question = requireNonNull(questions.compute(
                pipeline,
                (name, last) -> last != null
                                && (!last.answer.isDone()
                                        || last.asked.plus(FRESH).isAfter(Instant.now()))
                        ? last
                        : ask(name)));
        return question.answer.getNow(question.soon.join());
    }

    private Question ask(String pipeline) {
        CompletableFuture<OptionalLong> answer = CompletableFuture.supplyAsync(
                        () -> pipelines.wirings().stream()
                                .filter(wiring -> wiring.name().equals(pipeline))
                                .findFirst()
                                .map(RetainedLog::read)
                                .orElse(OptionalLong.empty()),
                        threads)
                .exceptionally(outage -> OptionalLong.empty());
        return new Question(
                Instant.now(), answer, answer.copy().completeOnTimeout(OptionalLong.empty(), 1, TimeUnit.SECONDS));
    }

    private static OptionalLong read(PipelineEnds wiring) {
        try (SourceDatabase database = wiring.source().connector().connect()) {
            return database.retainedBytes();
        }
    }
}
