package io.bactrian.internal.audit;

import io.bactrian.internal.Values;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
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
        MessageDigest sha = SHA.get();
        ByteBuffer field = ByteBuffer.allocate(1 + 2 * Long.BYTES);
        for (Object value : values) {
            Object identity = value instanceof byte[] ? value : Values.identity(value);
            if (identity == null) {
                put(sha, field, 'n', 0, 0);
            } else if (identity instanceof Long number) {
                put(sha, field, 'l', number, 0);
            } else if (identity instanceof OffsetDateTime time) {
                put(sha, field, 'i', time.toEpochSecond(), time.getNano());
            } else if (identity instanceof LocalDateTime time) {
                put(
                        sha,
                        field,
                        't',
                        time.toLocalDate().toEpochDay(),
                        time.toLocalTime().toNanoOfDay());
            } else {
                byte[] bytes = identity instanceof byte[] raw
                        ? raw
                        : identity.toString().getBytes(StandardCharsets.UTF_8);
                put(sha, field, identity instanceof String ? 's' : 'o', bytes.length, 0);
                sha.update(bytes);
            }
        }
        ByteBuffer hash = ByteBuffer.wrap(sha.digest());
        return new Digest(hash.getLong() | 1, hash.getLong());
    }

    private static void put(MessageDigest sha, ByteBuffer field, char kind, long first, long second) {
        sha.update(field.clear().put((byte) kind).putLong(first).putLong(second).flip());
    }
}
