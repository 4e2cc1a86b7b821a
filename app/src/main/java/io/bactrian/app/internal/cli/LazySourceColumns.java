package io.bactrian.app.internal.cli;

import io.bactrian.Shape;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import io.bactrian.catalog.internal.cutover.SchemaOwner;
import io.bactrian.internal.audit.SourceColumns;
import io.bactrian.sources.internal.capture.Capture;
import io.bactrian.spi.RefusalException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A source's columns for check. It connects when it is first asked, and so not at all if the source has listed no tables. */
final class LazySourceColumns implements SourceColumns, AutoCloseable {
    private final @Nullable SchemaOwner owner;
    private @Nullable SchemaDatabase database;

    LazySourceColumns(PipelineEnds ends) {
        this.owner = ends.capture().map(Capture::connector).orElse(null) instanceof SchemaOwner known ? known : null;
    }

    @Override
    public Map<String, String> declarations(Shape table) {
        return ask(source -> source.declarations(table));
    }

    @Override
    public Optional<Map<String, List<String>>> oddDates(Shape table) {
        return ask(source -> source.oddDates(table));
    }

    private <T> T ask(Function<SourceColumns, T> question) {
        try {
            if (owner != null && database == null) {
                database = owner.openSchema();
            }
            return question.apply(database != null ? database : NONE);
        } catch (RefusalException unreadable) {
            // The source's own findings name a table that its user may not read.
            return question.apply(NONE);
        }
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
        }
    }
}
