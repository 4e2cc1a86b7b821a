package io.bactrian.catalog.internal.cockroachdb;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.postgresql.PgCodec;
import io.bactrian.catalog.internal.postgresql.PgDescriber;
import io.bactrian.catalog.internal.postgresql.PgParts;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import io.bactrian.spi.UniqueIndex;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;

/** CockroachDB, through PostgreSQL's driver. */
public final class CockroachDb extends AbstractDialect {
    private static final String COLUMNS = """
            select a.attname, t.typname, a.atttypmod, format_type(a.atttypid, a.atttypmod), a.attgenerated::text in ('s', 'v')
            from pg_attribute a join pg_type t on t.oid = a.atttypid
            join pg_class c on c.oid = a.attrelid join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = ? and c.relname = ? and a.attnum > 0 and not a.attisdropped order by a.attnum
            """;

    /** The default of {@code sql.conn.max_read_buffer_message_size}. */
    private static final long MAX_MESSAGE_BYTES = 16L << 20;

    private static final Pattern OWN_COLUMN = Pattern.compile("rowid(_\\d+)?|crdb_internal_.+_shard_\\d+");

    public CockroachDb() {
        super(
                CatalogEntry.sql(
                        "cockroachdb",
                        "CockroachDB",
                        "Refuses a duplicate with SQLSTATE 23505.",
                        CatalogEntry.Evidence.DOCUMENTATION),
                PgParts.errors()
                        .when( // a row that is too large stays so
                                error -> error.state().equals("08P01")
                                        && error.text().contains("bigger than maximum allowed message size"),
                                Verdict.REFUSAL)
                        .build(),
                PgParts.syntax()
                        .ddlOutsideTransactions() // a READ COMMITTED transaction cannot change a schema
                        .overriding("")
                        .oneRow("update %s set %s where %s limit 1", "delete from %1$s where %3$s limit 1"),
                PgParts.types().type(Kind.JSON, "text")); // its json is jsonb, which respells a document
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("PostgreSQL") && server.mentions("Cockroach");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return PgParts.duplicateError(index);
    }

    @Override
    public Codec codec() {
        return new PgCodec();
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .columns(CockroachDb::columns)
                .indexes((link, schema, table) ->
                        without(UniqueIndexes.reported(link, schema, table), added(link, schema, table)))
                .triggers(
                        "select 1 from information_schema.triggers where event_object_schema = ? and event_object_table = ?");
    }

    @Override
    public Tuning tune(Link link) {
        return Tuning.UNICODE.holding(true, MAX_MESSAGE_BYTES);
    }

    /** The hidden columns that the server adds: the key of a table that declares none, and the shard of an index. */
    private static List<String> added(Link link, String schema, String table) throws SQLException {
        String all = "select * from information_schema.columns where table_schema = ? and table_name = ?";
        return link.query(all, row -> hidden(row) ? row.getString("column_name") : "", schema, table).stream()
                .filter(OWN_COLUMN.asMatchPredicate())
                .toList();
    }

    /** PostgreSQL, on which this dialect is also tested, has no {@code is_hidden}. */
    private static boolean hidden(ResultSet row) throws SQLException {
        ResultSetMetaData metadata = row.getMetaData();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            if (metadata.getColumnLabel(i).equals("is_hidden")) {
                return "YES".equals(row.getString(i));
            }
        }
        return false;
    }

    private static List<UniqueIndex> without(List<UniqueIndex> indexes, List<String> added) {
        return indexes.stream()
                .filter(index -> index.columns().isEmpty() || !added.containsAll(index.columns()))
                .map(index -> new UniqueIndex(
                        index.name(),
                        index.columns().stream()
                                .filter(name -> !added.contains(name))
                                .toList(),
                        index.plain(),
                        index.deferrable()))
                .toList();
    }

    private static List<TableColumn> columns(Link link, String schema, String table) throws SQLException {
        List<String> added = added(link, schema, table);
        return link.query(COLUMNS, CockroachDb::column, schema, table).stream()
                .filter(column -> !added.contains(column.name()))
                .toList();
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        ColumnType type = PgDescriber.type(row.getString(2), row.getInt(3), row.getString(4));
        boolean exact = !EnumSet.of(Kind.CHAR, Kind.TEXT, Kind.JSON, Kind.OTHER).contains(type.kind());
        return new TableColumn(row.getString(1), type, row.getBoolean(5) ? Access.GENERATED : Access.WRITABLE, exact);
    }
}
