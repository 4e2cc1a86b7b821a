package io.bactrian.catalog.internal.documents;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs requests that are independent of each other, with only so many under way at a time. */
public final class InFlight {
    private InFlight() {}

    /**
     * Gives each item's result in turn. After a failure it starts no more, and waits for those that it has started.
     *
     * @param translation makes what is thrown of the first failure, and of its item
     */
    public static <T, R extends @Nullable Object> List<R> run(
            List<T> items,
            int limit,
            Function<T, ? extends CompletionStage<R>> request,
            BiFunction<T, Throwable, RuntimeException> translation) {
        Semaphore room = new Semaphore(limit);
        AtomicBoolean failed = new AtomicBoolean();
        List<CompletableFuture<R>> started = new ArrayList<>(items.size());
        for (T item : items) {
            room.acquireUninterruptibly();
            if (failed.get()) {
                room.release();
                break;
            }
            started.add(start(request, item).whenComplete((result, error) -> {
                failed.compareAndSet(false, error != null);
                room.release();
            }));
        }
        room.acquireUninterruptibly(limit);
        List<R> results = new ArrayList<>(items.size());
        for (CompletableFuture<R> each : started) {
            try {
                results.add(each.join());
            } catch (CompletionException e) {
                throw translation.apply(items.get(results.size()), Objects.requireNonNullElse(e.getCause(), e));
            }
        }
        return results;
    }

    private static <T, R extends @Nullable Object> CompletableFuture<R> start(
            Function<T, ? extends CompletionStage<R>> request, T item) {
        try {
            return request.apply(item).toCompletableFuture();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
