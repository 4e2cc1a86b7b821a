package io.bactrian.catalog.internal.singlestore;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.mysql.MySqlDescriber;
import io.bactrian.catalog.internal.mysql.MySqlDialectParts;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.FixedKeyRows;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.PlainRows;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** SingleStore, through its own driver, MySQL's or MariaDB's. */
public final class SingleStore extends AbstractDialect {
    private static final Pattern UNENFORCED =
            Pattern.compile("(?im)^\\s*(?:PRIMARY KEY|UNIQUE KEY `((?:[^`]|``)+)`) \\(.*\\)[^`]*? UNENFORCED");

    /** Its information schema has no DATETIME_PRECISION. */
    private static final String FRACTION =
            "if(locate('(', column_type) = 0, '0', substring(column_type, locate('(', column_type) + 1, 1))";

    public SingleStore() {
        super(
                CatalogEntry.sql(
                        "singlestore",
                        "SingleStore",
                        "Refuses a duplicate with error 1062, unless the key is UNENFORCED.",
                        CatalogEntry.Evidence.DOCUMENTATION),
                MySqlDialectParts.errors()
                        .codes(Verdict.OUTAGE, 1712, 1720, 1735, 1777) // out of memory, a leaf or a partition is down
                        .namesIndex("for key '([^']+)'$")
                        .build(),
                MySqlDialectParts.syntax().oneRow("", "").createIndex(""),
                // MySQL's own declarations do not all carry over: there is no datetime(3), for one.
                MySqlDialectParts.types(" character set utf8mb4 collate utf8mb4_bin")
                        .family(""));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("SingleStore") || server.mentions("memsql_version");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return MySqlDialectParts.duplicateError(index.name());
    }

    @Override
    public Codec codec() {
        return new SingleStoreCodec();
    }

    @Override
    public Describer describer() {
        return new MySqlDescriber(FRACTION, SingleStore::enforced);
    }

    @Override
    public Tuning tune(Link link) {
        return Tuning.UNICODE.holding(true, 16L << 20);
    }

    @Override
    public Rows rows(Link link) {
        return new FixedKeyRows(link, new PlainRows(link));
    }

    private static Table enforced(Link link, Table table) throws SQLException {
        return enforced(
                table,
                link.query("show create table " + link.syntax().quote(table), row -> row.getString(2))
                        .get(0));
    }

    /** Only a table's definition tells which of its keys are UNENFORCED. No foreign key is enforced. */
    static Table enforced(Table table, String definition) {
        List<String> names = UNENFORCED
                .matcher(definition)
                .results()
                .map(key -> key.group(1) == null ? "PRIMARY" : key.group(1).replace("``", "`"))
                .toList();
        return new Table(
                table.schema(),
                table.name(),
                table.columns(),
                table.uniqueIndexes().stream()
                        .filter(index -> !names.contains(index.name()))
                        .map(index -> new UniqueIndex( // a key that is also the shard key may be listed twice
                                index.name(),
                                index.columns().stream().distinct().toList(),
                                index.plain(),
                                false))
                        .toList(),
                List.of(),
                false,
                false,
                names.isEmpty()
                        ? ""
                        : "The key " + String.join(", ", names)
                                + " is UNENFORCED. Recreate the table with an enforced key.");
    }
}
