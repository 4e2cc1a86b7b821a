package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.Change;
import io.bactrian.ChangeBatch;
import io.bactrian.camel.internal.endpoints.StockExchanges;
import io.bactrian.camel.internal.endpoints.StockHeaders;
import io.bactrian.catalog.internal.envelope.Envelopes;
import io.bactrian.catalog.internal.envelope.Event;
import java.io.File;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.camel.support.ObjectHelper;
import org.jspecify.annotations.Nullable;

/** Takes bodies apart into items: {@link Change}s, Debezium's {@link Event}s, and whatever else there is. */
public final class Bodies {
    private final Envelopes envelopes;

    public Bodies(Envelopes envelopes) {
        this.envelopes = envelopes;
    }

    /** The changes and events of an exchange, if that is all that it holds. It reads no stream. */
    public Optional<List<?>> changes(Exchange exchange) {
        Message message = exchange.getIn();
        Object body = message.getBody();
        if (body instanceof ChangeBatch batch) {
            return Optional.of(batch.changes());
        } else if (StockHeaders.describe(message)) {
            return Optional.of(StockExchanges.event(message).stream().toList());
        } else if (body == null) {
            return key(message) == null ? Optional.empty() : Optional.of(List.of()); // a tombstone
        }
        List<Object> changes = new ArrayList<>();
        for (Object item : body instanceof Collection<?> many ? many : List.of(body)) {
            Object read = item instanceof Map<?, ?> map && envelopes.isEnvelope(map)
                    ? envelopes.sort(key(message), map)
                    : mayBeEnvelope(item) ? sortQuietly(key(message), item) : item;
            if (read instanceof Change || read instanceof Event) {
                changes.add(read);
            } else if (read != Envelopes.NO_CHANGE) {
                return Optional.empty();
            }
        }
        return Optional.of(changes);
    }

    /** Text that is not JSON is the user's statement's business. */
    private @Nullable Object sortQuietly(@Nullable Object key, Object text) {
        return envelopes.isJson(text) ? envelopes.sort(key, text) : text;
    }

    private static boolean mayBeEnvelope(@Nullable Object item) {
        return (item instanceof CharSequence || item instanceof byte[]) && startsWith(item, "{");
    }

    public static boolean startsWith(Object text, String anyOf) {
        String start = text instanceof byte[] bytes
                ? new String(bytes, 0, Math.min(bytes.length, 256), StandardCharsets.ISO_8859_1)
                : text.toString();
        return start.chars().filter(c -> !Character.isWhitespace(c)).limit(1).anyMatch(c -> anyOf.indexOf(c) >= 0);
    }

    /** Reads a stream or a file into bytes, and leaves other bodies as they are. */
    public static @Nullable Object loaded(Exchange exchange) {
        Object body = exchange.getIn().getBody();
        return body instanceof InputStream
                        || body instanceof StreamCache
                        || body instanceof WrappedFile
                        || body instanceof File
                ? exchange.getIn().getBody(byte[].class)
                : body;
    }

    /** Every item of a body, with JSON read into maps. */
    public List<?> items(Exchange exchange, @Nullable Object body) {
        List<@Nullable Object> items = new ArrayList<>();
        add(items, key(exchange.getIn()), body, true);
        return items;
    }

    private void add(List<@Nullable Object> items, @Nullable Object key, @Nullable Object given, boolean outer) {
        Object body = Fields.fromTree(given);
        boolean json = body instanceof CharSequence || body instanceof byte[];
        if (json && !startsWith(Objects.requireNonNull(body), "{[") && !envelopes.isJson(body)) {
            throw new IllegalArgumentException(
                    "The body is text, but not JSON, and text is never run as SQL here. Expected"
                            + " a Map, a list of maps, such JSON, or Debezium's event. Unmarshal a CSV file first, with useMaps=true.");
        }
        Object read = json || (body instanceof Map<?, ?> map && envelopes.isEnvelope(map))
                ? envelopes.sort(key, Objects.requireNonNull(body))
                : body;
        if (outer
                && (read instanceof Iterable
                        || read instanceof Iterator
                        || read instanceof Object[]
                        || read instanceof Stream)) {
            ObjectHelper.createIterator(read).forEachRemaining(item -> add(items, key, item, false));
        } else if (read != Envelopes.NO_CHANGE) {
            items.add(read);
        }
    }

    /** The key of the Kafka record that the exchange came from. */
    private static @Nullable Object key(Message message) {
        Object key = Objects.requireNonNullElse(
                message.getHeader("kafka.KEY"), Objects.requireNonNullElse(message.getHeader("CamelKafkaKey"), ""));
        return startsWith(key, "{") ? key : null;
    }
}
