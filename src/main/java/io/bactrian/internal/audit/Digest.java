package io.bactrian.internal.audit;

import io.bactrian.internal.Values;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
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
        for (Object value : values) {
            byte[] bytes = value instanceof byte[] raw
                    ? raw
                    : String.valueOf(Values.identity(value)).getBytes(StandardCharsets.UTF_8);
            sha.update(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(value == null ? -1 : bytes.length)
                    .array());
            sha.update(bytes);
        }
        ByteBuffer hash = ByteBuffer.wrap(sha.digest());
        return new Digest(hash.getLong() | 1, hash.getLong());
    }
}
