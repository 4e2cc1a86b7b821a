package io.bactrian.sources.internal.mysql;

import io.bactrian.ConfigurationException;
import io.bactrian.spi.OutageException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place between two transactions in one server's binlog.
 *
 * @param server tells that server from one that has taken over its address
 * @param schema the version in the {@link SchemaHistory} that holds there
 * @param gtids the transactions before it, as {@link Gtids#text} gives them, or {@link Gtids#UNKNOWN}
 * @param created when the file was begun, in milliseconds, which tells it from a later one of its name; 0 if unknown
 */
record BinlogPosition(String file, long offset, String server, String schema, String gtids, long created) {
    static final long FIRST_OFFSET = 4;
    private static final Pattern TEXT =
            Pattern.compile("(.+):(\\d+) server=(\\S+) schema=(\\S*) gtids=(\\S*)(?: created=(\\d+))?");

    static boolean isOne(String text) {
        return TEXT.matcher(text).matches();
    }

    static BinlogPosition parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new ConfigurationException("The pipeline's position " + text
                    + " is none of MySQL's, so its state belongs to another source. Give the route another id.");
        }
        return new BinlogPosition(
                parts.group(1),
                Long.parseLong(parts.group(2)),
                parts.group(3),
                parts.group(4),
                parts.group(5),
                parts.group(6) == null ? 0 : Long.parseLong(parts.group(6)));
    }

    /** The end of the binlog, with no schema and no transactions' ids. */
    static BinlogPosition present(MySqlSql sql) {
        String server = serverOf(sql);
        return sql
                .query(
                        sql.showBinlogStatus(),
                        row -> new BinlogPosition(row.getString(1), row.getLong(2), server, "", Gtids.UNKNOWN, 0))
                .stream()
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("The source writes no binlog. Start it with log_bin."));
    }

    static String serverOf(MySqlSql sql) {
        return sql.value(sql.isMariaDb() ? "select @@server_id" : "select @@server_uuid");
    }

    BinlogPosition at(String otherFile, long otherOffset) {
        return new BinlogPosition(otherFile, otherOffset, server, schema, gtids, otherFile.equals(file) ? created : 0);
    }

    BinlogPosition with(String otherSchema, String otherGtids) {
        return new BinlogPosition(file, offset, server, otherSchema, otherGtids, created);
    }

    BinlogPosition createdAt(long time) {
        return new BinlogPosition(file, offset, server, schema, gtids, time);
    }

    boolean isAfter(BinlogPosition other) {
        if (!server.equals(other.server)) {
            throw new OutageException("Another server has taken over the source's address.", null);
        }
        return number() != other.number() ? number() > other.number() : offset > other.offset;
    }

    private long number() {
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    }

    /** For people to read. */
    String place() {
        return file + ":" + offset;
    }

    @Override
    public String toString() {
        return place() + " server=" + server + " schema=" + schema + " gtids=" + gtids
                + (created == 0 ? "" : " created=" + created);
    }
}
