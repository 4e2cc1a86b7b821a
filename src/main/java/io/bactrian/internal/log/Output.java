package io.bactrian.internal.log;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing buffer of numbers, in zigzag varints, and of byte strings that follow their length. */
public final class Output {
    private byte[] buffer = new byte[256];
    private int size;

    public Output number(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7FL) != 0) {
            buffer[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[size++] = (byte) rest;
        return this;
    }

    public Output bytes(byte[] value) {
        number(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, buffer, size, value.length);
        size += value.length;
        return this;
    }

    public Output text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    public byte[] toBytes() {
        return Arrays.copyOf(buffer, size);
    }

    private void reserve(int more) {
        if (size + more > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(size + more + 256, buffer.length + buffer.length / 2));
        }
    }
}
