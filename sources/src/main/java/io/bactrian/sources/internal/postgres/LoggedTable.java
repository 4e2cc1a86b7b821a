package io.bactrian.sources.internal.postgres;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table as pgoutput's message {@code R} describes it: before its first change, and again after anything that may have
 * altered it.
 *
 * @param identity {@code relreplident}
 */
record LoggedTable(long oid, String schema, String name, char identity, List<Field> fields) {
    /** {@code identifies} is set for the columns of the replica identity. */
    record Field(boolean identifies, String name, long type, int modifier) {}

    static LoggedTable read(ByteBuffer message, ServerText text) {
        LoggedTable table = new LoggedTable(
                oid(message), text.name(message), text.name(message), (char) message.get(), new ArrayList<>());
        for (int left = message.getShort(); left > 0; left--) {
            table.fields.add(new Field((message.get() & 1) != 0, text.name(message), oid(message), message.getInt()));
        }
        return table;
    }

    static long oid(ByteBuffer message) {
        return Integer.toUnsignedLong(message.getInt());
    }

    /** The oids in the message {@code T}. */
    static List<Long> truncated(ByteBuffer message) {
        int count = message.getInt();
        message.get(); // CASCADE and RESTART IDENTITY
        return Stream.generate(() -> oid(message)).limit(count).toList();
    }

    String entity() {
        return schema + "." + name;
    }
}
