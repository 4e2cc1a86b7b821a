package io.bactrian.catalog.jdbc;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;

/** Holds the four tables that every dialect has. */
public abstract class AbstractDialect implements Dialect {
    private final CatalogEntry entry;
    private final ErrorClassifier errors;
    private final Syntax syntax;
    private final TypeTable types;

    protected AbstractDialect(CatalogEntry entry, ErrorClassifier errors, Syntax syntax, TypeTable types) {
        this.entry = entry;
        this.errors = errors;
        this.syntax = syntax;
        this.types = types;
    }

    @Override
    public final CatalogEntry entry() {
        return entry;
    }

    @Override
    public final ErrorClassifier errors() {
        return errors;
    }

    @Override
    public final Syntax syntax() {
        return syntax;
    }

    @Override
    public final TypeTable types() {
        return types;
    }
}
