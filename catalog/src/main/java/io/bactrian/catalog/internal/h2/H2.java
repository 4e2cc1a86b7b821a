package io.bactrian.catalog.internal.h2;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Locks;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;

/** H2 2, as a target and as the embedded store of pipelines' state. */
public final class H2 extends AbstractDialect {
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .sqlState("23505", DUPLICATE_KEY)
            .codes(OUTAGE, 40001, 50200, 90131) // deadlock, lock timeout, concurrent update
            .codes(OUTAGE, 90007, 90028, 90031, 90067, 90098, 90121) // closed, I/O, connection broken, shutdown
            .build();

    public H2() {
        super(
                CatalogEntry.sql(
                        "h2", "H2", "Refuses a duplicate with SQLSTATE 23505.", CatalogEntry.Evidence.REAL_SERVER),
                ERRORS,
                Syntax.standard()
                        .savepoints(Syntax.Savepoints.REPLACED)
                        .overriding("overriding system value")
                        .oneRow(
                                "update %s set %s where %s fetch first row only",
                                "delete from %1$s where %3$s fetch first row only"),
                TypeTable.types()
                        .numbers("smallint", "integer", "bigint", "real", "double precision")
                        .type(Kind.BOOLEAN, "boolean")
                        .decimal("numeric(%d, %d)", 1000, 1000, "")
                        .type(Kind.DATE, "date")
                        .type(Kind.UUID, "uuid")
                        .time(Kind.TIME, "time(9)", 9)
                        .time(Kind.TIMESTAMP, "timestamp(9)", 9)
                        .time(Kind.INSTANT, "timestamp(9) with time zone", 9)
                        .text("varchar(%d)", 1_000_000, 2, "varchar")
                        .binary("varbinary(%d)", 1_000_000, "varbinary"));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("H2");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Unique index or primary key violation (SQLSTATE 23505)";
    }

    /** Without {@code format json}, text would be stored as one JSON string. */
    @Override
    public Codec codec() {
        return new StandardCodec().marking("json", "? format json").binding(JsonArrays::items);
    }

    @Override
    public Describer describer() {
        Describer exact = new MetadataDescriber()
                .type("uuid", Kind.UUID, ColumnType.UNLIMITED)
                .type("json", Kind.JSON, ColumnType.UNLIMITED)
                .type("real", Kind.REAL, ColumnType.UNLIMITED)
                .type("decfloat", Kind.DECIMAL, ColumnType.UNLIMITED)
                .indexes(UniqueIndexes.query("""
                        select i.index_name, c.column_name, case when coalesce(i.nulls_distinct, 'YES') = 'YES' then 1 else 0 end, 0
                        from information_schema.indexes i
                        join information_schema.index_columns c on c.index_schema = i.index_schema and c.index_name = i.index_name
                        where i.table_schema = ? and i.table_name = ? and c.is_unique
                        order by i.index_type_name, i.index_name, c.ordinal_position
                        """))
                .identity("select column_name from information_schema.columns"
                        + " where table_schema = ? and table_name = ? and identity_generation = 'ALWAYS'")
                .triggers(
                        "select 1 from information_schema.triggers where event_object_schema = ? and event_object_table = ?");
        // DATABASE_TO_LOWER, which comes with the modes for PostgreSQL and MySQL, folds names the other way.
        return (link, schema, name) -> {
            Optional<Table> table = exact.describe(link, schema, name);
            return table.isEmpty() && link.connection().getMetaData().storesLowerCaseIdentifiers()
                    ? exact.describe(link, schema.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))
                    : table;
        };
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        String timeout = link.strings("select lock_timeout()").get(0);
        String zone = link.strings(
                        "select setting_value from information_schema.settings where setting_name = 'TIME ZONE'")
                .get(0);
        link.execute("set lock_timeout 600000; set time zone 'UTC'");
        return Tuning.restoredBy(() -> link.execute("set lock_timeout " + timeout + "; set time zone '" + zone + "'"))
                .holding(true, Tuning.NONE.maxStatementBytes());
    }

    /**
     * H2 does not wait for the disk when it commits, and the source must not move on before the state is there. Only an
     * administrator can make it wait.
     */
    @Override
    public void afterCommit(Link link) throws SQLException {
        if (!link.strings("select 1 from information_schema.users where user_name = current_user and is_admin")
                .isEmpty()) {
            link.execute("checkpoint sync");
        }
    }

    /** A lock is a temporary table that is named after its session. It counts while that session lasts. */
    @Override
    public Optional<Locks> locks(Link link) {
        return Optional.of(new Locks() {
            @Override
            public void take(long name) throws SQLException {
                link.execute("create memory global temporary table if not exists " + table(name)
                        + " (unused int) transactional");
            }

            @Override
            public boolean free(long name) throws SQLException {
                return link.strings(
                                "select 1 from information_schema.tables, information_schema.sessions where table_name = concat(?, session_id)",
                                prefix(name))
                        .isEmpty();
            }

            @Override
            public void release(long name) throws SQLException {
                link.execute("drop table if exists " + table(name));
            }

            private String prefix(long name) {
                return "bactrian_lock_" + name + "_";
            }

            private String table(long name) throws SQLException {
                return link.syntax()
                        .quote(prefix(name)
                                + link.strings("select session_id()").get(0));
            }
        });
    }
}
