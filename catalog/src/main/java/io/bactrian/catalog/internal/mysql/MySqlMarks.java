package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.catalog.jdbc.Link;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The binlog holds nothing but rows that an ordinary user may write. So a mark is a row that comes and goes at once. */
record MySqlMarks(Link link) implements OriginMarks {
    @Override
    public String server() throws SQLException {
        boolean mariaDb = link.strings("select version()").get(0).contains("MariaDB");
        return link.strings(mariaDb ? MARIADB_SERVER : MYSQL_SERVER).get(0);
    }

    /** A copy of a server gets an id of its own. */
    @Override
    public boolean isRead() {
        return true;
    }

    @Override
    public Optional<String> obstacle() throws SQLException {
        return link.strings("select 1 from dual where @@log_bin and @@binlog_format = 'ROW'")
                        .isEmpty()
                ? Optional.of("its binlog is off, or not in ROW format")
                : Optional.empty();
    }

    /** The row belongs to no pipeline, and its own id keeps threads from waiting for each other. */
    @Override
    public void write(byte[] mark) throws SQLException {
        long id = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
        link.execute("insert into " + TABLE + " (pipeline_id, journal_id, id, part, payload) values (0, 0, " + id
                + ", 0, x'" + HexFormat.of().formatHex(mark) + "')");
        link.execute("delete from " + TABLE + " where pipeline_id = 0 and journal_id = 0 and part = 0 and id = " + id);
    }
}
