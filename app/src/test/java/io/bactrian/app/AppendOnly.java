package io.bactrian.app;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.internal.postgresql.PostgreSql;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;

/** A user's own catalog entry: PostgreSQL, declared to refuse no duplicate. */
public final class AppendOnly implements Dialect {
    static final String ID = "append-only";

    private final Dialect real = new PostgreSql();

    @Override
    public CatalogEntry entry() {
        return CatalogEntry.sql(ID, "Append only", "It enforces no key.", CatalogEntry.Evidence.EMULATOR)
                .withSupport(CatalogEntry.Support.NOT_APPLICABLE);
    }

    @Override
    public ErrorClassifier errors() {
        return real.errors();
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return false;
    }

    @Override
    public Syntax syntax() {
        return real.syntax();
    }

    @Override
    public TypeTable types() {
        return real.types();
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return real.duplicateError(table, index);
    }

    @Override
    public Codec codec() {
        return real.codec();
    }

    @Override
    public Describer describer() {
        return real.describer();
    }
}
