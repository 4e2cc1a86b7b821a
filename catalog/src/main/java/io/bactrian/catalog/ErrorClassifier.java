package io.bactrian.catalog;

import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What one product's errors mean, as a table whose first matching line decides.
 *
 * <p>Only the outermost error of the target's own is judged, since its cause may be an earlier statement's duplicate.
 * Where no line matches, a lost connection or a rolled-back transaction is an outage, and all else is a refusal.
 */
public final class ErrorClassifier {
    private static final int MAX_DEPTH = 32;

    private final List<Rule> rules;
    private final Function<Throwable, Optional<Signal>> reader;
    private final List<Pattern> tables;
    private final List<Pattern> indexes;
    private final List<Pattern> triggers;

    /**
     * An error of the target's own.
     *
     * @param state its SQLSTATE, or whatever word the target has in that place; may be empty
     */
    public record Signal(String state, int code, String text) {}

    private record Rule(Predicate<Signal> test, Verdict verdict) {}

    private ErrorClassifier(Builder builder) {
        rules = List.copyOf(builder.rules);
        reader = builder.reader;
        tables = List.copyOf(builder.tables);
        indexes = List.copyOf(builder.indexes);
        triggers = List.copyOf(builder.triggers);
    }

    public static Builder classifier() {
        return new Builder();
    }

    /** Judges an error, which may be wrapped in others. */
    public Verdict classify(Throwable error) {
        return signal(error).map(this::judge).orElse(Verdict.REFUSAL);
    }

    /**
     * Judges the error of a write to a table. A duplicate whose text shows that it arose elsewhere is a refusal.
     *
     * @param table its name, without the schema
     */
    public Verdict classify(Throwable error, String table) {
        Verdict verdict = classify(error);
        boolean elsewhere = verdict == Verdict.DUPLICATE_KEY
                && (table(error).filter(named -> !named.equalsIgnoreCase(table)).isPresent()
                        || extract(triggers, error).isPresent());
        return elsewhere ? Verdict.REFUSAL : verdict;
    }

    /** The table, without its schema, that the text of a duplicate names. */
    public Optional<String> table(Throwable error) {
        return extract(tables, error);
    }

    /** The index or constraint that the text of a duplicate names. */
    public Optional<String> index(Throwable error) {
        return extract(indexes, error);
    }

    /** The outermost error of the target's own in a chain of causes. */
    public Optional<Signal> signal(Throwable error) {
        Throwable current = error;
        for (int depth = 0; current != null && depth < MAX_DEPTH; depth++) {
            Optional<Signal> signal = reader.apply(current);
            if (signal.isPresent()) {
                return signal;
            }
            current = current.getCause();
        }
        return Optional.empty();
    }

    private Optional<String> extract(List<Pattern> patterns, Throwable error) {
        return signal(error)
                .flatMap(signal -> patterns.stream()
                        .map(pattern -> pattern.matcher(signal.text()))
                        .filter(Matcher::find)
                        .map(found -> found.group(found.groupCount()))
                        .findFirst());
    }

    private Verdict judge(Signal signal) {
        for (Rule rule : rules) {
            if (rule.test().test(signal)) {
                return rule.verdict();
            }
        }
        return signal.state().matches("08...|4000[13]|HYT0[01]") ? Verdict.OUTAGE : Verdict.REFUSAL;
    }

    private static Optional<Signal> readSql(Throwable error) {
        if (!(error instanceof SQLException sql)) {
            return Optional.empty();
        }
        if (sql instanceof BatchUpdateException) {
            // Some drivers' wrappers say nothing, and others quote the statement with its values.
            if (sql.getNextException() != null) {
                sql = sql.getNextException();
            } else if (sql.getCause() instanceof SQLException cause) {
                sql = cause;
            }
        }
        String state = Objects.requireNonNullElse(sql.getSQLState(), "");
        boolean lost = sql instanceof SQLRecoverableException
                || sql instanceof SQLTransientException
                || sql instanceof SQLNonTransientConnectionException
                || sql.getCause() instanceof IOException;
        return Optional.of(new Signal(
                state.isEmpty() && lost ? "08000" : state, sql.getErrorCode(), String.valueOf(sql.getMessage())));
    }

    /** The lines of a classifier, in order. */
    public static final class Builder {
        private final List<Rule> rules = new ArrayList<>();
        private final List<Pattern> tables = new ArrayList<>();
        private final List<Pattern> indexes = new ArrayList<>();
        private final List<Pattern> triggers = new ArrayList<>();
        private Function<Throwable, Optional<Signal>> reader = ErrorClassifier::readSql;

        private Builder() {}

        /** A whole SQLSTATE, or its first characters. */
        public Builder sqlState(String prefix, Verdict verdict) {
            return when(signal -> signal.state().startsWith(prefix), verdict);
        }

        public Builder code(int code, Verdict verdict) {
            return codes(verdict, code);
        }

        public Builder codes(Verdict verdict, int... codes) {
            Set<Integer> any = IntStream.of(codes).boxed().collect(Collectors.toSet());
            return when(signal -> any.contains(signal.code()), verdict);
        }

        /** A code that means several things, with a regular expression that finds this one's text. */
        public Builder code(int code, String text, Verdict verdict) {
            Predicate<String> found = Pattern.compile(text).asPredicate();
            return when(signal -> signal.code() == code && found.test(signal.text()), verdict);
        }

        public Builder when(Predicate<Signal> test, Verdict verdict) {
            rules.add(new Rule(test, verdict));
            return this;
        }

        /** A regular expression whose last group finds the table in the text of a duplicate. */
        public Builder namesTable(String regex) {
            tables.add(Pattern.compile(regex, Pattern.DOTALL));
            return this;
        }

        /** A regular expression whose last group finds the index in the text of a duplicate. */
        public Builder namesIndex(String regex) {
            indexes.add(Pattern.compile(regex, Pattern.DOTALL));
            return this;
        }

        /** A regular expression that is found in the text of a duplicate that a trigger caused. */
        public Builder namesTrigger(String regex) {
            triggers.add(Pattern.compile(regex));
            return this;
        }

        /** Reads the errors of a client that is no JDBC driver. It gives nothing for an error that is not its own. */
        public Builder reading(Function<Throwable, Optional<Signal>> clientErrors) {
            reader = clientErrors;
            return this;
        }

        public ErrorClassifier build() {
            return new ErrorClassifier(this);
        }
    }
}
