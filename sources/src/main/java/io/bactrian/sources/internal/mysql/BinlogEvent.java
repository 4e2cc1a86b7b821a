package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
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

    /** An XA statement with the longest id fits. */
    private static final int TEXT_BYTES = 512;

    private static final int USES_TEMPORARY_TABLE = 4;
    private static final Pattern CONTROL = Pattern.compile("begin$|commit$|rollback\\b|savepoint |xa ");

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

    /** The beginning of a query in lower case; empty for other events. */
    final String text;

    /** The size of its body, if that is too large to hold, so that {@link #body} is only its beginning; otherwise 0. */
    final long oversize;

    private final int code;
    private final int flags;
    private final long limit;

    /** {@code body} is the beginning of {@code size} bytes. {@code limit} is the most that may be held, also once inflated. */
    BinlogEvent(byte[] header, long next, byte[] body, long size, long limit) throws IOException {
        ByteBuffer fields = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN);
        this.time = Integer.toUnsignedLong(fields.getInt(0)) * 1000;
        this.code = header[4] & 0xFF;
        this.type = typeOf(header);
        this.serverId = Integer.toUnsignedLong(fields.getInt(5));
        this.flags = fields.getShort(17);
        this.next = next;
        this.body = body;
        this.limit = limit;
        this.oversize = size > body.length ? size : 0;
        this.text = type == Type.QUERY
                ? new String(query(TEXT_BYTES), StandardCharsets.UTF_8).toLowerCase(Locale.ROOT)
                : "";
    }

    static Type typeOf(byte[] header) {
        return Type.BY_CODE[header[4] & 0xFF];
    }

    /** Whether it is a query that the server writes to begin, end or mark a transaction. */
    boolean controlsTransaction() {
        return CONTROL.matcher(text).lookingAt();
    }

    private int statusStart() {
        return code == 18 ? 26 : 13;
    }

    private int databaseStart() {
        return statusStart()
                + Short.toUnsignedInt(
                        ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).getShort(11));
    }

    private byte[] query(int most) throws IOException {
        int start = databaseStart() + (body[8] & 0xFF) + 1;
        if (code < 165) {
            return Arrays.copyOfRange(body, start, (int) Math.min(body.length, (long) start + most));
        }
        start += 1 + (body[start] & 7);
        try (InputStream in =
                new InflaterInputStream(new java.io.ByteArrayInputStream(body, start, body.length - start))) {
            return in.readNBytes(oversize > 0 ? TEXT_BYTES : most);
        }
    }

    /**
     * A query's statement. Its status begins with a session's flags (0), its sql_mode (1), the catalog (6), the steps of
     * AUTO_INCREMENT (3) and the client's collation (4), as far as it has them.
     */
    LoggedStatement statement(MySqlSql sql) throws IOException {
        ByteArrayInputStream status =
                new ByteArrayInputStream(Arrays.copyOfRange(body, statusStart(), databaseStart()));
        long mode = 0;
        int collation = 0;
        while (collation == 0 && status.available() > 0) {
            switch (status.read()) {
                case 0, 3 -> status.read(4);
                case 1 -> mode = status.readLong(8);
                case 6 -> status.read(status.read());
                case 4 -> collation = status.readInteger(2);
                default -> status.read(status.available());
            }
        }
        byte[] bytes = query((int) Math.min(Integer.MAX_VALUE - 8, limit));
        String statement = new String(bytes, StandardCharsets.UTF_8);
        boolean ascii = statement.length() == bytes.length && statement.indexOf(0xFFFD) < 0;
        if (!ascii && collation != 0 && !controlsTransaction() && !statement.endsWith("/* generated by server */")) {
            String charset = sql.charsetOf(collation).replace("binary", "utf8mb4");
            Charsets.learn(sql, charset);
            statement = Charsets.decode(bytes, charset) instanceof String decoded ? decoded : statement;
        }
        return new LoggedStatement(
                statement,
                new String(body, databaseStart(), body[8] & 0xFF, StandardCharsets.UTF_8),
                mode,
                sql.isMariaDb(),
                (flags & USES_TEMPORARY_TABLE) != 0,
                oversize == 0 && bytes.length < limit);
    }

    /**
     * Whether a MariaDB GTID is that of an ALTER TABLE's start or rollback. Under binlog_alter_two_phase the statement is
     * logged with those too. The flags for that follow the first ones, and the commit's id if there is one.
     */
    boolean altersNothing() {
        int extra = (body[12] & 2) != 0 ? 21 : 13;
        return (body[12] & 0xC0) == 0 && extra < body.length && (body[extra] & (2 | 8)) != 0;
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
        return new BinlogEvent(header, 0, new byte[0], 0, 0);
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

    /**
     * What is left of a rows event. MariaDB may have compressed it, after a byte that tells how long its length is.
     *
     * @throws TooLargeException if it cannot be held
     */
    ByteArrayInputStream rest(ByteArrayInputStream in) throws IOException {
        long size = oversize;
        if (code >= 165) {
            size = new BigInteger(1, in.read(in.read() & 7)).longValue();
        }
        if (oversize > 0 || size > limit) {
            throw new TooLargeException(size);
        } else if (code < 165) {
            return in;
        }
        try (InflaterInputStream inflated =
                new InflaterInputStream(new java.io.ByteArrayInputStream(in.read(in.available())))) {
            return new ByteArrayInputStream(inflated.readAllBytes());
        }
    }

    /** The rows of an insert as bytes, from a stream that is past its flags. Empty if they are too large. */
    byte[] images(ByteArrayInputStream in) throws IOException {
        if (hasExtraData()) {
            in.read(in.readInteger(2) - 2);
        }
        in.read((in.readPackedInteger() + 7) / 8);
        try {
            return rest(in).readAllBytes();
        } catch (TooLargeException e) {
            return new byte[0];
        }
    }

    /** Roughly the bytes of heap that it takes. */
    int weight() {
        return 150 + body.length + 2 * text.length();
    }

    /** An event holds more than the heap can carry. */
    static final class TooLargeException extends IOException {
        private static final long serialVersionUID = 1L;

        final long bytes;

        TooLargeException(long bytes) {
            super(bytes + " bytes");
            this.bytes = bytes;
        }
    }
}
