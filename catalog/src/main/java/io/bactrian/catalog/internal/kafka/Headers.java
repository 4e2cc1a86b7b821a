package io.bactrian.catalog.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** The headers that the target writes for the source, beside a change's id and entity. */
public final class Headers {
    /** On the delete that a change of key begins with. */
    public static final String NEW_KEY = "__debezium.newkey";

    /** On the create that it ends with. */
    public static final String OLD_KEY = "__debezium.oldkey";

    /** On a truncate, which goes to every partition: how many those are. */
    public static final String COPIES = "bactrianCopies";

    private Headers() {}

    /** Empty if there is none. */
    public static String text(ConsumerRecord<?, ?> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    }

    public static boolean has(ConsumerRecord<?, ?> record, String name) {
        return record.headers().lastHeader(name) != null;
    }

    public static int copies(ConsumerRecord<?, ?> record) {
        String text = text(record, COPIES);
        return !text.isEmpty() && text.matches("\\d{1,6}") ? Integer.parseInt(text) : 0;
    }
}
