package io.bactrian.catalog.internal.reactions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bactrian.catalog.internal.connection.Digests;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How one product marks its writes. The static parts are what the writer of a mark and its reader agree on. */
public interface OriginMarks {
    /** The prefix of PostgreSQL's logical messages. */
    String MESSAGE_PREFIX = "bactrian";

    /** The table in which MySQL's marks are inserted, and deleted again. */
    String TABLE = "bactrian_journal";

    /** A standby keeps the system identifier after a failover, and a copy that is to be told apart gets another name. */
    String POSTGRES_SERVER = """
            select concat_ws(' ', (select system_identifier from pg_control_system()), current_setting('cluster_name'),
                             current_setting('port'), current_database())""";

    /** Whether {@link #POSTGRES_SERVER} may be run. */
    String POSTGRES_TELLS = "select has_function_privilege('pg_control_system()', 'execute')";

    String MYSQL_SERVER = "select @@server_uuid";

    /** MariaDB has no id of its own, and many servers keep the default {@code server_id}. */
    String MARIADB_SERVER = "select concat_ws(' ', @@server_id, @@hostname, @@port, @@datadir)";

    Pattern MARK = Pattern.compile("\0bactrian-from:([0-9a-f,]+)\0");

    /** Implemented by the rows of a product that has them. */
    interface Offered {
        Optional<OriginMarks> marks();
    }

    /** What tells this server, or on PostgreSQL this database, from all others; empty if it does not tell. */
    String server() throws SQLException;

    /** See {@code Marks#isRead}. */
    boolean isRead() throws SQLException;

    /** See {@code Marks#obstacle}. */
    Optional<String> obstacle() throws SQLException;

    void write(byte[] mark) throws SQLException;

    /** The id of one schema of a {@link #server}. */
    static String id(String server, String schema) {
        return server.isEmpty() ? "" : Digests.hex(8, server, schema);
    }

    static byte[] encode(List<String> origins) {
        return ("\0bactrian-from:" + String.join(",", origins) + "\0").getBytes(ISO_8859_1);
    }

    /** The origins of the mark in a message, or anywhere in a binlog event that inserts into {@link #TABLE}. */
    static Optional<List<String>> find(byte[] bytes) {
        Matcher mark = MARK.matcher(new String(bytes, ISO_8859_1));
        return mark.find() ? Optional.of(List.of(mark.group(1).split(",", -1))) : Optional.empty();
    }
}
