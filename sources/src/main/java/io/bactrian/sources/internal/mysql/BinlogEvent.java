package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;

/** An event of the binlog, with its body still as bytes. */
final class BinlogEvent {
    static final int HEADER_BYTES = 19;

    /** What stands before a statement's first word. */
    private static final Pattern PREFIX = Pattern.compile(
            "\\A(?:\\s+|/\\*(?!!|M!).*?\\*/|(?:--|#)[^\\n]*|set statement .*? for\\s)*+",
            Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

    /** The kinds of event that matter here, each with its codes on MySQL and MariaDB. */
    enum Type {
        QUERY(2, 18, 165),
        ROTATE(4),
        FORMAT(15),
        COMMIT(16),
        TABLE_MAP(19),
        INSERT(23, 30, 166, 169),
        UPDATE(24, 31, 167, 170),
        DELETE(25, 32, 168, 171),
        INCIDENT(26),
        HEARTBEAT(27, 41),
        GTID(33),
        /** An anonymous or a tagged one. */
        OTHER_GTID(34, 42),
        XA_PREPARE(38),
        PARTIAL_UPDATE(39),
        PAYLOAD(40),
        MARIADB_GTID(162),
        /** Not the server's: the events of an XA transaction that has committed follow. */
        REPLAY(0),
        OTHER;

        private static final Type[] BY_CODE = new Type[256];

        static {
            Arrays.fill(BY_CODE, OTHER);
            for (Type type : values()) {
                type.codes.chars().forEach(code -> BY_CODE[code] = type);
            }
        }

        private final String codes;

        Type(int... codes) {
            this.codes = new String(codes, 0, codes.length);
        }
    }

    final Type type;
    final long time;
    final long serverId;

    /** The offset after it, cut to 32 bits; 0 if it is not in the file. */
    final long next;

    final byte[] body;

    /** A query's default database, its statement, and that in lower case. All are empty for other events. */
    final String database;

    final String sql;
    final String text;
    private final int code;

    BinlogEvent(byte[] header, long next, byte[] body) throws IOException {
        ByteBuffer fields = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN);
        this.time = Integer.toUnsignedLong(fields.getInt(0)) * 1000;
        this.code = header[4] & 0xFF;
        this.type = Type.BY_CODE[code];
        this.serverId = Integer.toUnsignedLong(fields.getInt(5));
        this.next = next;
        this.body = body;
        if (type == Type.QUERY) {
            ByteArrayInputStream in = open();
            in.read(8);
            int nameLength = in.read();
            in.read(2);
            in.read(in.readInteger(2) + (code == 18 ? 13 : 0));
            this.database = new String(in.read(nameLength + 1), 0, nameLength, StandardCharsets.UTF_8);
            ByteArrayInputStream rest = rest(in);
            this.sql = PREFIX.matcher(new String(rest.read(rest.available()), StandardCharsets.UTF_8))
                    .replaceFirst("");
        } else {
            this.database = "";
            this.sql = "";
        }
        this.text = sql.toLowerCase(Locale.ROOT);
    }

    static int bodyBytes(byte[] header) {
        return ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt(9) - HEADER_BYTES;
    }

    static long nextOffset(byte[] header) {
        return Integer.toUnsignedLong(
                ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt(13));
    }

    /** The mark that replayed events follow, at this event's time. */
    BinlogEvent replay() throws IOException {
        byte[] header = ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) (time / 1000))
                .array();
        return new BinlogEvent(header, 0, new byte[0]);
    }

    ByteArrayInputStream open() {
        return new ByteArrayInputStream(body);
    }

    /** The file that a rotation leads to. */
    String file() {
        return new String(body, 8, body.length - 8, StandardCharsets.UTF_8);
    }

    /** When a GTID's transaction committed on this server, in milliseconds; 0 if it does not say. An event's own time is its statement's start. */
    long commitTime() {
        return code == 42 || body.length < 50
                ? 0
                : (ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).getLong(42) & ((1L << 55) - 1)) / 1000;
    }

    /** Whether a rows event has the second version's field of extra data. */
    boolean hasExtraData() {
        return (code >= 30 && code <= 39) || code >= 169;
    }

    /** What is left of the body. MariaDB may have compressed it, after a byte that tells how long its length is. */
    ByteArrayInputStream rest(ByteArrayInputStream in) throws IOException {
        if (code < 165) {
            return in;
        }
        in.read(in.read() & 7);
        try (InflaterInputStream inflated =
                new InflaterInputStream(new java.io.ByteArrayInputStream(in.read(in.available())))) {
            return new ByteArrayInputStream(inflated.readAllBytes());
        }
    }

    /** Roughly the bytes of heap that it takes. */
    int weight() {
        return 150 + body.length + 2 * sql.length();
    }
}
