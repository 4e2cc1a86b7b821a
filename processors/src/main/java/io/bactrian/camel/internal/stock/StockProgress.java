package io.bactrian.camel.internal.stock;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.internal.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a stock consumer's events have been written. That consumer stores its offset now and then, so after a crash
 * it delivers events again; this is committed with the rows, and tells which. Where it is in doubt an event counts as
 * new, since a false conflict can be mended and a lost change cannot.
 *
 * @param writes rises with every commit
 * @param transaction the last event's, on PostgreSQL
 * @param place the last event's place in the source's log; empty if its connector gives none
 * @param millis the latest time that an event was made at
 * @param marks digests of the events that were written at this very place, which the rows of one statement may share
 */
record StockProgress(long writes, String transaction, List<BigInteger> place, long millis, List<String> marks) {
    private static final int MOST_MARKS = 2000;
    private static final Pattern DIGITS = Pattern.compile("\\d+|null");

    /** Reads {@link #text}, or the empty text of a pipeline that has written nothing. */
    static StockProgress read(String text) {
        String[] parts = text.split(";", -1);
        if (parts.length != 6 || !parts[0].equals("stock")) {
            return new StockProgress(0, "", List.of(), 0, List.of());
        }
        return new StockProgress(
                Long.parseLong(parts[1]),
                parts[2],
                words(parts[3]).map(BigInteger::new).toList(),
                Long.parseLong(parts[4]),
                words(parts[5]).toList());
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty());
    }

    String text() {
        return "stock;" + writes + ";" + transaction + ";"
                + place.stream().map(BigInteger::toString).collect(Collectors.joining(" ")) + ";" + millis + ";"
                + String.join(" ", marks);
    }

    /** After one more event. A snapshot's rows have no place in the log. */
    StockProgress after(Event event, Change change) {
        if (event.isSnapshot()) {
            return new StockProgress(writes + 1, transaction, place, millis, marks);
        }
        List<String> all = new ArrayList<>(compare(event) == 0 ? marks : List.of());
        all.add(mark(change));
        return new StockProgress(
                writes + 1,
                transaction(event),
                place(event),
                Math.max(millis, event.millis()),
                all.subList(Math.max(0, all.size() - MOST_MARKS), all.size()));
    }

    /** Below 0 if the event certainly came before the last one, and 0 if it has the same place. */
    int compare(Event event) {
        List<BigInteger> other = place(event);
        if (other.isEmpty() || other.size() != place.size() || event.millis() > millis) {
            return 1; // a log that was begun anew has low places and late times
        }
        // PostgreSQL's place is the commit before the event's transaction, which a restart may not know, and its own.
        boolean postgres = !transaction.isEmpty();
        boolean same = postgres && transaction.equals(transaction(event));
        for (int i = same ? 1 : 0; i < (postgres && !same ? 1 : place.size()); i++) {
            int order = other.get(i).compareTo(place.get(i));
            if (order != 0) {
                return order;
            }
        }
        return postgres && !same ? 1 : 0;
    }

    private static String transaction(Event event) {
        return event.origin().equals("postgresql") ? event.text("txId").orElse("") : "";
    }

    private static List<BigInteger> place(Event event) {
        List<Optional<BigInteger>> parts =
                switch (event.origin()) {
                    case "postgresql" ->
                        List.of(
                                event.text("sequence")
                                        .flatMap(pair -> numbers(pair).findFirst())
                                        .map(StockProgress::number),
                                decimal(event, "lsn"));
                    case "mysql", "mariadb" ->
                        List.of(
                                event.text("file")
                                        .flatMap(name -> numbers(name).reduce((first, last) -> last))
                                        .map(StockProgress::number),
                                decimal(event, "pos")); // not the row, whose number starts anew within a compressed
                    // transaction
                    case "sqlserver", "db2" -> List.of(hex(event, "commit_lsn"), hex(event, "change_lsn"));
                    case "oracle" -> List.of(decimal(event, "commit_scn"));
                    default -> List.of();
                };
        return parts.stream().allMatch(Optional::isPresent)
                ? parts.stream().flatMap(Optional::stream).toList()
                : List.of();
    }

    private static Stream<String> numbers(String text) {
        return DIGITS.matcher(text).results().map(MatchResult::group);
    }

    private static BigInteger number(String digits) {
        return digits.equals("null") ? BigInteger.ZERO : new BigInteger(digits);
    }

    private static Optional<BigInteger> decimal(Event event, String field) {
        return event.text(field).filter(text -> text.matches("\\d+")).map(BigInteger::new);
    }

    private static Optional<BigInteger> hex(Event event, String field) {
        return event.text(field)
                .map(text -> text.replace(":", ""))
                .filter(text -> text.matches("\\p{XDigit}+"))
                .map(text -> new BigInteger(text, 16));
    }

    static String mark(Change change) {
        List<String> parts = new ArrayList<>(List.of(
                change.entity(), change.operation().name(), change.transaction().position()));
        add(parts, change.before());
        add(parts, change.after());
        return Digests.hex(8, parts.toArray(String[]::new));
    }

    private static void add(List<String> parts, @Nullable Row row) {
        parts.add(row == null ? "none" : "row");
        if (row != null) {
            row.forEach(
                    (column, value) -> parts.add(Objects.isNull(value) ? column : column + "=" + Values.text(value)));
        }
    }
}
