package io.bactrian.app.internal.cli;

import io.bactrian.Shape;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.sources.internal.capture.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the tables that several of the checked pipelines write, such that one could remove another's rows. */
final class SharedTables {
    private record Writer(String pipeline, EntityOptions options) {
        boolean removesRows() {
            return options.onTruncate() == EntityOptions.OnTruncate.APPLY
                    || options.staleRows() != EntityOptions.StaleRows.KEEP;
        }

        boolean endangers(Writer other) {
            return !pipeline.equals(other.pipeline)
                    && removesRows()
                    && other.options
                            .constants()
                            .entrySet()
                            .containsAll(options.constants().entrySet());
        }
    }

    /** By the names of the target and of the table. */
    private final Map<List<String>, List<Writer>> writers = new HashMap<>();

    /** Takes in a pipeline, and returns the warnings about it and those before it. */
    List<Finding> add(PipelineEnds wiring, List<Shape> shapes) {
        List<Finding> findings = new ArrayList<>();
        for (Shape shape : shapes) {
            Writer own = new Writer(wiring.name(), wiring.options().of(shape.entity()));
            String table = own.options.tableFor(shape);
            List<Writer> others =
                    writers.computeIfAbsent(List.of(wiring.target().name(), table), unused -> new ArrayList<>());
            others.stream()
                    .filter(other -> own.endangers(other) || other.endangers(own))
                    .findFirst()
                    .ifPresent(other -> findings.add(Finding.warning(
                                    "The pipeline " + other.pipeline + " writes to " + table
                                            + " too, and a truncate or a reload of one can remove the other's rows. Give each a"
                                            + " constant.<column> of its own, or give both onTruncate=FAIL and staleRows=KEEP.")
                            .about(shape.entity())));
            others.add(own);
        }
        return findings;
    }
}
