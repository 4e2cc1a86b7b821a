package io.bactrian.catalog.internal.derby;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Apache Derby 10.16. A savepoint's name cannot be used twice there, so a refused batch is replayed from its start. */
public final class Derby extends AbstractDialect {
    private static final String OF_TABLE = " join sys.systables t on t.tableid = x.tableid"
            + " join sys.sysschemas s on s.schemaid = t.schemaid where s.schemaname = ? and t.tablename = ?";

    public Derby() {
        super(
                CatalogEntry.sql(
                        "derby",
                        "Apache Derby",
                        "Refuses a duplicate with SQLSTATE 23505.",
                        CatalogEntry.Evidence.REAL_SERVER),
                ErrorClassifier.classifier()
                        .sqlState("23505", DUPLICATE_KEY)
                        .sqlState("40XL", OUTAGE) // lock timeout
                        .build(),
                Syntax.standard().addColumn("alter table %s add column %s"),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("smallint", "integer", "bigint", "real", "double")
                        .decimal("decimal(%d, %d)", 31, 31, "")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time", 0)
                        .time(Kind.TIMESTAMP, "timestamp", 9)
                        .time(Kind.INSTANT, "timestamp", 9)
                        .text("varchar(%d)", 32_672, 2, "clob")
                        .binary("varchar(%d) for bit data", 32_672, "blob")
                        .limits(8000, Integer.MAX_VALUE));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("Apache Derby");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "The statement would have caused a duplicate key value in " + index.name() + " (SQLSTATE 23505)";
    }

    @Override
    public Codec codec() {
        return new DerbyCodec();
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .type("clob", MetadataDescriber::unlimited)
                .type("blob", MetadataDescriber::unlimited)
                .indexes(Derby::indexes)
                .triggers("select 1 from sys.systriggers x" + OF_TABLE);
    }

    /**
     * NULLs collide in a unique index, but not under a unique constraint. The driver calls the index of such a
     * constraint not unique, if its columns take NULL.
     */
    private static List<UniqueIndex> indexes(Link link, String schema, String table) throws SQLException {
        List<UniqueIndex> all = new ArrayList<>(UniqueIndexes.reported(link, schema, table));
        Map<String, List<String>> constraints = new TreeMap<>();
        link.strings(
                        "select x.conglomeratename from sys.sysconglomerates x join sys.syskeys k on k.conglomerateid = x.conglomerateid"
                                + OF_TABLE,
                        schema,
                        table)
                .forEach(name -> constraints.put(name, new ArrayList<>()));
        try (ResultSet row = link.connection().getMetaData().getIndexInfo(null, schema, table, false, true)) {
            while (row.next()) {
                List<String> columns = constraints.get(row.getString("INDEX_NAME"));
                if (columns != null) {
                    columns.add(row.getString("COLUMN_NAME"));
                }
            }
        }
        constraints.forEach((name, columns) -> {
            if (all.stream().noneMatch(index -> index.plain() && index.columns().equals(columns))) {
                all.add(new UniqueIndex(name, List.copyOf(columns), true, false));
            }
        });
        return all;
    }
}
