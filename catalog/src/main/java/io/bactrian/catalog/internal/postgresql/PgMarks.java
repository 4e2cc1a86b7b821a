package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.catalog.jdbc.Link;
import java.sql.SQLException;
import java.util.Optional;

/** A mark is a logical message in the transaction. It changes no table, and a rollback takes it back. */
record PgMarks(Link link) implements OriginMarks {
    /** From version 17 on, the function has a fourth parameter. */
    private static final String OBSTACLE = """
            select case when current_setting('wal_level') <> 'logical' then 'its wal_level is not logical'
                        when current_setting('server_version_num')::int < 140000 then 'PostgreSQL passes marks on only from version 14'
                        when exists (select from pg_proc where proname = 'pg_logical_emit_message' and not has_function_privilege(oid, 'execute'))
                            then 'the user may not run pg_logical_emit_message. Grant it EXECUTE on that'
                        else '' end""";

    @Override
    public String server() throws SQLException {
        return link.query(POSTGRES_TELLS, row -> row.getBoolean(1)).contains(true)
                ? link.strings(POSTGRES_SERVER).get(0)
                : "";
    }

    @Override
    public boolean isRead() throws SQLException {
        return !link.strings("select 1 from pg_replication_slots where database = current_database()")
                .isEmpty();
    }

    @Override
    public Optional<String> obstacle() throws SQLException {
        return link.strings(OBSTACLE).stream().filter(text -> !text.isEmpty()).findFirst();
    }

    @Override
    public void write(byte[] mark) throws SQLException {
        link.strings("select pg_logical_emit_message(true, ?::text, ?::bytea)", MESSAGE_PREFIX, mark);
    }
}
