package io.bactrian.catalog.cockroachdb;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.postgresql.PgCodec;
import io.bactrian.catalog.postgresql.PgDescriber;
import io.bactrian.catalog.postgresql.PgParts;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import io.bactrian.spi.UniqueIndex;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;

/** CockroachDB, through PostgreSQL's driver. */
public final class CockroachDb extends AbstractDialect {
    private static final String COLUMNS = """
            select a.attname, t.typname, a.atttypmod, format_type(a.atttypid, a.atttypmod), a.attgenerated::text in ('s', 'v')
            from pg_attribute a join pg_type t on t.oid = a.atttypid
            join pg_class c on c.oid = a.attrelid join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = ? and c.relname = ? and a.attnum > 0 and not a.attisdropped order by a.attnum
            """;

    public CockroachDb() {
        super(
                CatalogEntry.sql(
                        "cockroachdb",
                        "CockroachDB",
                        "Refuses a duplicate with SQLSTATE 23505.",
                        CatalogEntry.Evidence.DOCUMENTATION),
                PgParts.errors().build(),
                PgParts.syntax()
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
                .columns((link, schema, table) -> link.query(COLUMNS, CockroachDb::column, schema, table))
                .triggers(
                        "select 1 from information_schema.triggers where event_object_schema = ? and event_object_table = ?");
    }

    @Override
    public Tuning tune(Link link) {
        return Tuning.UNICODE;
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        ColumnType type = PgDescriber.type(row.getString(2), row.getInt(3), row.getString(4));
        boolean exact = !EnumSet.of(Kind.CHAR, Kind.TEXT, Kind.JSON, Kind.OTHER).contains(type.kind());
        return new TableColumn(row.getString(1), type, row.getBoolean(5) ? Access.GENERATED : Access.WRITABLE, exact);
    }
}
