package io.bactrian.app.internal.cli;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what matters in the chain of exceptions that Camel throws. */
final class Causes {
    private Causes() {}

    /** Outermost first. */
    static List<Throwable> of(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(30)
                .toList();
    }

    static <T> Optional<T> first(Throwable failure, Class<T> type) {
        return of(failure).stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** The innermost cause's own words. */
    static String root(Throwable failure) {
        List<Throwable> causes = of(failure);
        Throwable root = causes.get(causes.size() - 1);
        return root.getMessage() == null ? root.toString() : root.getMessage().strip();
    }
}
