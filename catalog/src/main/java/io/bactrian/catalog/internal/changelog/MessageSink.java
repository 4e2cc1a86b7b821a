package io.bactrian.catalog.internal.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.Row;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One message for each change, in order: the next is sent when the endpoint has taken the last. */
public final class MessageSink implements ChangeSink {
    /** So much is kept back, so that a write which starts over has mostly sent nothing. */
    private static final int BUFFER = 8 << 20;

    private static final int PUBSUB_LIMIT = 10_000_000 - 8192;

    private record Message(String body, Map<String, Object> headers) {}

    private final LogDestination sender;
    private final Encoder encoder;
    private final String scheme;
    private final boolean ordersByKey;
    private final List<Message> waiting = new ArrayList<>();
    private long bytes;

    /** {@code ordersByKey}: whether Pub/Sub's publisher takes ordering keys. */
    public MessageSink(LogDestination sender, Encoder encoder, String scheme, boolean ordersByKey) {
        this.sender = sender;
        this.encoder = encoder;
        this.scheme = scheme;
        this.ordersByKey = ordersByKey;
    }

    @Override
    public void add(Delivery delivery) {
        String id = ChangeId.of(delivery, 0);
        String entity = delivery.change().entity();
        String destination = delivery.named() ? delivery.destination() : entity;
        byte[] body = encoder.value(delivery, delivery.change(), id);
        if (scheme.equals("google-pubsub") && body.length > PUBSUB_LIMIT) {
            throw RefusalException.other(
                    "its message has " + body.length + " bytes, and Pub/Sub takes 10 MB", null, null);
        }
        Map<String, Object> headers = new LinkedHashMap<>();
        headers.put(ChangeId.HEADER, id);
        headers.put(ChangeId.ENTITY, entity);
        headers.put("bactrianOperation", Encoder.op(delivery.change()));
        headers.put("bactrianTable", destination);
        Row keyed = Encoder.keyed(delivery);
        byte[] key = keyed == null ? new byte[0] : encoder.bareKey(keyed, delivery.key());
        // Pub/Sub refuses a longer attribute.
        if (key.length > 0 && (key.length <= 1024 || !scheme.equals("google-pubsub"))) {
            headers.put("bactrianKey", new String(key, UTF_8));
        }
        if (ordersByKey) {
            headers.put("CamelGooglePubsubOrderingKey", destination);
        } else if (scheme.matches("https?|(vertx|netty)-http")) {
            headers.put("Content-Type", "application/json; charset=UTF-8");
        }
        waiting.add(new Message(new String(body, UTF_8), headers));
        bytes += body.length + 512L;
        if (bytes > BUFFER) {
            flush();
        }
    }

    @Override
    public void flush() {
        sender.start();
        try {
            waiting.forEach(message -> sender.send(message.body, message.headers));
        } finally {
            discard();
        }
    }

    @Override
    public void discard() {
        waiting.clear();
        bytes = 0;
    }

    @Override
    public boolean replaysExactly() {
        return true;
    }

    @Override
    public void close() {
        sender.close();
    }
}
