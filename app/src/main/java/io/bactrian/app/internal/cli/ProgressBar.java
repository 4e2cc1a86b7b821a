package io.bactrian.app.internal.cli;

import io.bactrian.internal.Values;
import io.bactrian.internal.audit.ComparisonProgress;
import java.time.Duration;
import java.util.Locale;

/** Shows progress on standard error: a bar on a terminal, and elsewhere a line now and then. */
final class ProgressBar implements ComparisonProgress, AutoCloseable {
    private static final int WIDTH = 24;
    private static final String CLEAR = "\r\u001B[K";

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 17
    private final boolean terminal = System.console() != null;

    private final long interval = (terminal ? Duration.ofMillis(100) : Duration.ofSeconds(5)).toNanos();
    private long shown = System.nanoTime();

    @Override
    public void report(String entity, long rows, long total) {
        if (System.nanoTime() - shown >= interval) {
            shown = System.nanoTime();
            System.err.print(
                    terminal ? CLEAR + line(entity, rows, total) : line(entity, rows, total) + System.lineSeparator());
        }
    }

    /** The total is an estimate, so the bar is never full. */
    static String line(String entity, long rows, long total) {
        int percent = total <= 0 ? 0 : (int) Math.min(99, 100 * rows / total);
        int filled = percent * WIDTH / 100;
        return String.format(
                Locale.ROOT,
                "[%s%s] %2d%%  %,d rows  %.30s",
                "#".repeat(filled),
                "-".repeat(WIDTH - filled),
                percent,
                rows,
                Values.oneLine(entity));
    }

    @Override
    public void close() {
        if (terminal) {
            System.err.print(CLEAR);
        }
    }
}
