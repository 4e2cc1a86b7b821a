package io.bactrian.app.internal.cli;

import io.bactrian.app.internal.Json;
import io.bactrian.app.internal.TextTable;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Difference;
import io.bactrian.internal.audit.Difference.Reason;
import io.bactrian.internal.audit.Repair;
import io.bactrian.internal.audit.Verification;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints what verify finds. JSON is written as it comes, since there may be more differences than fit the heap. */
final class VerifyReport implements AutoCloseable {
    private static final int LISTED = 20;

    private record Entry(
            String pipeline,
            String entity,
            Map<String, Object> key,
            Difference.Kind kind,
            Reason reason,
            List<String> columns) {}

    private record Summary(long rows, long repaired, List<String> notes) {}

    private final PrintStream out = System.out;
    private final boolean json;
    private final StringBuilder pending = new StringBuilder("{\"differences\":[");
    private final List<String> notes = new ArrayList<>();
    private long entries;
    private long compared;
    private long repaired;
    private boolean begun;

    VerifyReport(boolean json) {
        this.json = json;
    }

    /** Returns how many are unexplained. */
    long differences(String pipeline, long rows, Verification verification) {
        begun = true;
        compared += rows;
        Map<Reason, Long> counts = new EnumMap<>(Reason.class);
        TextTable table = new TextTable("ENTITY", "KEY", "KIND", "REASON", "COLUMNS");
        verification.differences(found -> {
            long count = counts.merge(found.reason(), 1L, Long::sum);
            if (json) {
                write(pipeline, found);
            } else if (count <= LISTED) {
                table.row(
                        found.entity(),
                        Values.show(found.key()),
                        found.kind(),
                        found.reason(),
                        String.join(", ", found.columns()));
            }
        });
        if (!json) {
            String reasons = counts.entrySet().stream()
                    .map(count -> count.getValue() + " " + count.getKey())
                    .collect(Collectors.joining(", "));
            out.println(pipeline + ": " + rows + " row(s) compared. "
                    + (counts.isEmpty() ? "No difference." : "Differences: " + reasons + "."));
            if (!counts.isEmpty()) {
                table.print(out, "  ");
            }
            if (counts.values().stream().anyMatch(count -> count > LISTED)) {
                out.println("  Only the first " + LISTED + " of each reason are listed. --json lists all.");
            }
        }
        return counts.getOrDefault(Reason.UNEXPLAINED, 0L);
    }

    private void write(String pipeline, Difference found) {
        Map<String, Object> key = new LinkedHashMap<>(found.key());
        key.replaceAll((column, value) -> value instanceof byte[] ? Values.text(value) : value);
        pending.append(entries++ == 0 ? "\n" : ",\n")
                .append(Json.write(
                        new Entry(pipeline, found.entity(), key, found.kind(), found.reason(), found.columns())));
        if (pending.length() > (1 << 16)) {
            out.print(pending);
            pending.setLength(0);
        }
    }

    void outcome(List<String> more, Repair.Outcome outcome, boolean repairing) {
        notes.addAll(more);
        repaired += outcome.repaired();
        if (!json) {
            more.forEach(note -> out.println("  " + Values.oneLine(note)));
            if (repairing) {
                out.println("  " + outcome.repaired() + " repaired, " + outcome.left() + " unexplained left.");
            }
        }
    }

    @Override
    public void close() {
        if (json && begun) {
            out.println(pending + "\n],"
                    + Json.write(new Summary(compared, repaired, notes)).substring(1));
        }
    }
}
