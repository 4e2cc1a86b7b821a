package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.source.Verifier;
import io.bactrian.spi.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;

/** Verifies one entity for the running pipeline, together with those that share its table. */
public final class EntityVerification {
    private static final int EXAMPLES = 10;

    private EntityVerification() {}

    /** See {@link Verifier#verify}. */
    public static Verifier.Result run(
            String pipeline,
            Session target,
            TargetOptions options,
            SourceReader source,
            String entity,
            Runnable pause) {
        Shape own = source.tables().stream()
                .filter(shape -> shape.entity().equals(entity))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(source.refused().entrySet().stream()
                        .filter(refused -> refused.getKey().entity().equals(entity))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse("The source has no such table now.")));
        SourceReader part = new OneTable(source, options, own, pause);
        try (Verification verification = new Verification(pipeline, target, options, part, pause)) {
            verification.run((name, rows, total) -> pause.run());
            List<String> examples = new ArrayList<>();
            long[] unexplained = {0};
            verification.differences(found -> {
                if (found.reason() == Difference.Reason.UNEXPLAINED && unexplained[0]++ < EXAMPLES) {
                    examples.add(describe(found));
                }
            });
            return new Verifier.Result(unexplained[0], examples);
        }
    }

    private static String describe(Difference found) {
        return Values.show(found.key()) + " " + found.kind().name().toLowerCase(Locale.ROOT)
                + (found.columns().isEmpty() ? "" : " in " + String.join(" and ", found.columns()));
    }

    /** The part of a source that is written to the table of one entity. */
    private record OneTable(SourceReader source, TargetOptions options, Shape own, Runnable pause)
            implements SourceReader {
        private boolean includes(Shape shape) {
            return shape.entity().equals(own.entity())
                    || (table(shape).equals(table(own))
                            && options.of(shape.entity())
                                    .constants()
                                    .equals(options.of(own.entity()).constants()));
        }

        private String table(Shape shape) {
            return options.of(shape.entity()).tableFor(shape);
        }

        @Override
        public List<Shape> tables() {
            return source.tables().stream().filter(this::includes).toList();
        }

        @Override
        public Map<Shape, String> refused() {
            return source.refused().entrySet().stream()
                    .filter(refused -> includes(refused.getKey()))
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        }

        @Override
        public long estimate(Shape table) {
            return 0;
        }

        @Override
        public void read(Shape table, ObjIntConsumer<List<Change>> batches) {
            source.read(table, batches);
        }

        @Override
        public boolean keepLog() {
            return source.keepLog();
        }

        @Override
        public void trail(String position, Consumer<List<Change>> batches) {
            source.trail(position, changes -> {
                batches.accept(changes);
                pause.run();
            });
        }

        @Override
        public void close() {
            // The source stays its owner's.
        }
    }
}
