package io.bactrian.catalog.internal.db2;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;

/** Db2 11.1 and later, for Linux, UNIX and Windows. */
public final class Db2 extends AbstractDialect {
    public Db2() {
        super(
                CatalogEntry.sql(
                        "db2",
                        "Db2 LUW",
                        "Refuses a duplicate with SQLCODE -803.",
                        CatalogEntry.Evidence.DOCUMENTATION),
                Db2Parts.errors()
                        .namesTable("SQLERRMC=\\d+;[^.]+\\.(.+?), DRIVER")
                        .build(),
                Db2Parts.syntax("rid_bit").savepoints(Syntax.Savepoints.REPLACED),
                Db2Parts.types("").limits(1000, 3500)); // for pages of 4 KB
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.product().startsWith("DB2") && server.version().startsWith("SQL");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "SQL0803N: the index " + index.name() + " keeps " + table.id()
                + " from having duplicates (SQLSTATE 23505, code -803)";
    }

    @Override
    public Codec codec() {
        return Db2Parts.codec();
    }

    @Override
    public Describer describer() {
        return Db2Parts.describer()
                .indexes(UniqueIndexes.query("""
                        select i.indname, c.colname, case c.nulls when 'N' then 1 else 0 end, 0
                        from syscat.indexes i
                        join syscat.indexcoluse k on k.indschema = i.indschema and k.indname = i.indname and k.colseq <= i.unique_colcount
                        left join syscat.columns c on c.tabschema = i.tabschema and c.tabname = i.tabname and c.colname = k.colname
                        where i.tabschema = ? and i.tabname = ? and i.uniquerule in ('P', 'U')
                        order by i.uniquerule, i.indname, k.colseq
                        """))
                .triggerNames("select trigname from syscat.triggers where tabschema = ? and tabname = ?");
    }
}
