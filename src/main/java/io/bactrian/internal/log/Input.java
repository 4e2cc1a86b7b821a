package io.bactrian.internal.log;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads what {@link Output} wrote. */
public final class Input {
    private final byte[] buffer;
    private int at;

    public Input(byte[] buffer) {
        this.buffer = buffer;
    }

    public boolean hasMore() {
        return at < buffer.length;
    }

    public long number() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer[at++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }

    public int count() {
        return Math.toIntExact(number());
    }

    public byte[] bytes() {
        int length = count();
        at += length;
        return Arrays.copyOfRange(buffer, at - length, at);
    }

    public String text() {
        int length = count();
        at += length;
        return new String(buffer, at - length, length, StandardCharsets.UTF_8);
    }
}
