package io.bactrian.app.internal.api;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Drops clients that stop sending a request or reading an answer. The JDK's server waits for them without a limit, unless
 * a system property changes that for the whole JVM. Its sockets are channels, which close when a thread that waits on
 * one is interrupted.
 */
final class ClientTimeouts {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Each takes a thread. One more drops the client that has kept us waiting longest. */
    private static final int MOST_WAITS = 128;

    private static final int BYTES_PER_WRITE = 32 * 1024;

    /** When each thread began to wait for its client, the earliest first. */
    private final Map<Thread, Long> waiting = new LinkedHashMap<>();

    interface Transfer {
        void run() throws IOException;
    }

    /** Says that this thread now waits for its client, and does nothing else. */
    synchronized void begin() {
        waiting.put(Thread.currentThread(), System.nanoTime());
        if (waiting.size() > MOST_WAITS) {
            Thread longest = waiting.keySet().iterator().next();
            waiting.remove(longest);
            longest.interrupt();
        }
    }

    /** An interrupt that came too late for the socket must not reach a database's driver. */
    synchronized void end() {
        waiting.remove(Thread.currentThread());
        Thread.interrupted();
    }

    /** Call it about once a second. */
    synchronized void dropStalled() {
        waiting.forEach((thread, since) -> {
            if (System.nanoTime() - since > PATIENCE.toNanos()) {
                thread.interrupt();
            }
        });
    }

    void limit(Transfer transfer) throws IOException {
        begin();
        try {
            transfer.run();
        } finally {
            end();
        }
    }

    /** A stream on which a long answer may take long, as long as the client goes on reading. Closing it does nothing. */
    OutputStream limiting(OutputStream client) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                limit(() -> client.write(value));
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int at = 0; at < length; at += BYTES_PER_WRITE) {
                    int from = at;
                    limit(() -> client.write(bytes, offset + from, Math.min(BYTES_PER_WRITE, length - from)));
                }
            }
        };
    }
}
