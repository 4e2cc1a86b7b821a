package io.bactrian.catalog.internal.postgresql;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.internal.reactions.Suspension;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes as PostgreSQL's own logical replication does, under {@code session_replication_role = replica}. That silences
 * the foreign keys, the checks of deferrable constraints, and each trigger and rule that is not enabled ALWAYS or REPLICA.
 */
final class PgSuspension implements Suspension {
    private static final String FAILED_TRANSACTION = "25P02";

    /** Amazon RDS and Cloud SQL let their administrator roles set it, which no catalog shows. */
    private static final String TRY = """
            do $$ begin
                begin
                    perform set_config('session_replication_role', 'replica', true);
                    raise no_data_found;
                exception when no_data_found then perform set_config('bactrian.may_suspend', 'yes', true);
                          when insufficient_privilege then perform set_config('bactrian.may_suspend', 'no', true);
                end;
            end $$""";

    /** The tables at the other ends that the checks could not read or lock, as the server's own can. */
    private static final String UNCHECKABLE = PgDescriber.FAMILY + """
            select o.oid::regclass::text from pg_constraint k,
                 lateral (values (k.conrelid, k.confrelid, true), (k.confrelid, k.conrelid, false)) e(own, other, locked)
                 join pg_class o on o.oid = e.other
            where k.contype = 'f' and k.conparentid = 0 and e.own in (select oid from family)
              and (not has_schema_privilege(o.relnamespace, 'USAGE') or not has_table_privilege(o.oid, 'SELECT')
                   or row_security_active(o.oid) or (e.locked and not has_any_column_privilege(o.oid, 'UPDATE')))
            order by 1 limit 1""";

    /** A foreign key of one partition is described as its table's, but holds only for that partition. */
    private static final String END = """
            select n.nspname, r.relname, r.relkind = 'r'
            from pg_constraint k join pg_class r on r.oid = %s join pg_namespace n on n.oid = r.relnamespace
                 join pg_class c on c.oid in (k.conrelid, pg_partition_root(k.conrelid))
                 join pg_namespace cn on cn.oid = c.relnamespace
            where k.contype = 'f' and k.conname = ? and cn.nspname || '.' || c.relname = ?
            order by k.conparentid <> 0 limit 1""";

    private final Link link;
    private final PgArrays arrays;

    PgSuspension(Link link, PgArrays arrays) {
        this.link = link;
        this.arrays = arrays;
    }

    @Override
    public Optional<String> obstacle(Table table) throws SQLException {
        link.execute(TRY);
        if (link.strings("select current_setting('bactrian.may_suspend')").contains("no")) {
            return Optional.of(
                    "the user may not switch triggers and foreign keys off. On PostgreSQL 15 and later, run: GRANT SET ON PARAMETER"
                            + " session_replication_role TO "
                            + link.strings("select quote_ident(current_user)").get(0));
        }
        List<Long> oids = link.query(
                "select oid::bigint from pg_class where oid = to_regclass(?) and relkind in ('r', 'p')",
                row -> row.getLong(1),
                link.syntax().quote(table));
        if (oids.isEmpty()) {
            return Optional.of("it is a view or a foreign table");
        }
        return link.strings(UNCHECKABLE, oids.get(0)).stream()
                .findFirst()
                .map(other -> "the user could not check its foreign key with " + other
                        + " afterwards. Grant it SELECT and UPDATE on all rows there");
    }

    @Override
    public void suspend(boolean off) throws SQLException {
        try {
            link.execute("set local session_replication_role = " + (off ? "replica" : "default"));
        } catch (SQLException e) {
            // The rollback that has to follow puts the setting back.
            if (off || !FAILED_TRANSACTION.equals(e.getSQLState())) {
                throw e;
            }
        }
    }

    @Override
    public Optional<Table> end(ForeignKey key, boolean parent) throws SQLException {
        return link
                .query(
                        END.formatted(parent ? "k.confrelid" : "k.conrelid"),
                        row -> Suspension.named(
                                row.getString(1),
                                row.getString(2),
                                row.getBoolean(3) ? Table.Heirs.LEFT_ALONE : Table.Heirs.NONE),
                        key.name(),
                        key.child())
                .stream()
                .findFirst();
    }

    @Override
    public List<@Nullable Object @Nullable []> ask(
            Question question, Table table, List<TableColumn> by, List<@Nullable Object[]> keys) throws SQLException {
        return arrays.exist(
                table,
                by,
                keys,
                switch (question) {
                    case ANY -> "";
                    case ANY_LOCKED -> " for key share";
                    case SEVERAL -> " offset 1";
                });
    }

    /** The length of text and bytes is known without reading them. */
    @Override
    public String bytes(List<TableColumn> columns) {
        return columns.stream()
                .map(column -> "coalesce(octet_length(t." + link.syntax().quote(column.name())
                        + (column.type().kind() == Kind.BINARY ? "" : "::text") + "), 0)::bigint")
                .collect(Collectors.joining(" + "));
    }

    @Override
    public long sum(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, String number)
            throws SQLException {
        return arrays.sum(table, by, keys, number);
    }
}
