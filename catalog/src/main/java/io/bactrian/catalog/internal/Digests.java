package io.bactrian.catalog.internal;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Short stand-ins for texts of any content and length, which every product can index and compares exactly. */
public final class Digests {
    private Digests() {}

    public static long number(String... parts) {
        return ByteBuffer.wrap(digest(parts)).getLong();
    }

    public static String hex(int bytes, String... parts) {
        return HexFormat.of().formatHex(digest(parts), 0, bytes);
    }

    private static byte[] digest(String... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (String part : parts) {
                ByteBuffer bytes =
                        ByteBuffer.allocate(Integer.BYTES + 2 * part.length()).putInt(part.length());
                bytes.asCharBuffer().put(part);
                digest.update(bytes.array());
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
