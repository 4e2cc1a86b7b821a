package io.bactrian.internal.source;

import io.bactrian.Change;
import io.bactrian.Row;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The largest row that a heap can carry. On its way a value is held several times over: as the source's bytes, as text, in
 * the spool's buffer and in the driver's.
 */
public final class SizeLimit {
    private static final int SHARE = 16;
    private static final long MEGABYTE = 1 << 20;

    /** The JVM reports a little less than -Xmx, since it leaves a survivor space out. */
    private static final long BYTES = megabytes(Runtime.getRuntime().maxMemory() / SHARE) * MEGABYTE;

    private SizeLimit() {}

    /** The most that a row's texts and binary values may hold together, in characters and bytes. */
    public static long bytes() {
        return BYTES;
    }

    /** Why an entity stops on a row of this size, with the remedy. */
    public static String refusal(String entity, long bytes) {
        return "Cannot read " + entity + ": a row holds " + megabytes(bytes) + " MB, and this heap carries at most "
                + megabytes(BYTES) + " MB. Start Bactrian with JAVA_OPTS=-Xmx" + (megabytes(bytes) + 1) * (SHARE + 2)
                + "m or exclude the large column, and resume, which reloads the entity.";
    }

    /** The {@link #refusal} of a change that is too large. */
    public static Optional<String> check(Change change) {
        long size = Math.max(size(change.before()), size(change.after()));
        return size > BYTES ? Optional.of(refusal(change.entity(), size)) : Optional.empty();
    }

    private static long size(@Nullable Row row) {
        long size = 0;
        for (int i = 0; row != null && i < row.shape().columns().size(); i++) {
            Object value = row.value(i);
            size += value instanceof String text ? text.length() : value instanceof byte[] raw ? raw.length : 0;
        }
        return size;
    }

    private static long megabytes(long bytes) {
        return (bytes + MEGABYTE - 1) / MEGABYTE;
    }
}
