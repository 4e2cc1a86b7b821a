package io.bactrian.sources.internal.mysql;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** MariaDB's {@code inet4} and {@code inet6}, from the binlog's bytes to the text that the server shows. */
final class Addresses {
    private Addresses() {}

    static String inet4(byte[] bytes) {
        return IntStream.range(0, 4)
                .mapToObj(i -> Integer.toString(bytes[i] & 0xFF))
                .collect(Collectors.joining("."));
    }

    /** The first of the longest runs of zeros is left out, also a run of one. */
    static String inet6(byte[] bytes) {
        int[] words = IntStream.range(0, 8)
                .map(i -> ByteBuffer.wrap(bytes).getChar(2 * i))
                .toArray();
        int start = 0;
        int length = 0;
        for (int i = 0, run = 0; i < words.length; i++) {
            run = words[i] == 0 ? run + 1 : 0;
            if (run > length) {
                length = run;
                start = i - run + 1;
            }
        }
        if (start == 0 && (length == 6 || (length == 5 && words[5] == 0xFFFF))) {
            return (length == 6 ? "::" : "::ffff:") + inet4(Arrays.copyOfRange(bytes, 12, 16));
        }
        return length == 0 ? hex(words, 0, 8) : hex(words, 0, start) + "::" + hex(words, start + length, 8);
    }

    private static String hex(int[] words, int from, int to) {
        return Arrays.stream(words, from, to).mapToObj(Integer::toHexString).collect(Collectors.joining(":"));
    }
}
