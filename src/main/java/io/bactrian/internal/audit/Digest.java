package io.bactrian.internal.audit;

import io.bactrian.internal.Values;
import io.bactrian.internal.log.Output;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** 127 bits that stand for some values. {@code high} is never 0. */
record Digest(long high, long low) {
    private static final ThreadLocal<MessageDigest> SHA = ThreadLocal.withInitial(() -> {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    });

    /** Values that {@link Values#identity} calls equal have one digest. */
    static Digest of(List<@Nullable Object> values) {
        Output fields = new Output();
        for (Object value : values) {
            Object identity = value instanceof byte[] ? value : Values.identity(value);
            if (identity == null) {
                fields.number(0);
            } else if (identity instanceof Long number) {
                fields.number(1).number(number);
            } else if (identity instanceof String text) {
                fields.number(2).text(text);
            } else if (identity instanceof byte[] bytes) {
                fields.number(3).bytes(bytes);
            } else if (identity instanceof OffsetDateTime time) {
                fields.number(4).number(time.toEpochSecond()).number(time.getNano());
            } else if (identity instanceof LocalDateTime time) {
                fields.number(5)
                        .number(time.toLocalDate().toEpochDay())
                        .number(time.toLocalTime().toNanoOfDay());
            } else {
                fields.number(6).text(identity.toString());
            }
        }
        ByteBuffer hash = ByteBuffer.wrap(SHA.get().digest(fields.toBytes()));
        return new Digest(hash.getLong() | 1, hash.getLong());
    }

    /** Stands for this and a number, at far less cost. Each step is reversible, so no two numbers give the same. */
    Digest with(long number) {
        long spread = (number ^ (number >>> 32)) * 0x9E3779B97F4A7C15L;
        return new Digest(high ^ 2, low ^ spread ^ (spread >>> 32));
    }
}
