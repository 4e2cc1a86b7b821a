package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the copy of a SQL table has got to: its last row's key, as texts. Cursors are stored, so the form never changes. */
public final class KeyCursor {
    private KeyCursor() {}

    public static String of(List<String> texts) {
        Output out = new Output();
        texts.forEach(out::text);
        return Base64.getEncoder().encodeToString(out.toBytes());
    }

    /** A text for each column of the table's key. */
    public static List<String> texts(String cursor, Shape shape) {
        List<String> texts = new ArrayList<>();
        for (Input in = new Input(Base64.getDecoder().decode(cursor)); in.hasMore(); ) {
            texts.add(in.text());
        }
        if (texts.size() != shape.key().size()) {
            throw new ConfigurationException("The key of " + shape.entity()
                    + " changed in the middle of its snapshot. Remove the pipeline, and start it anew.");
        }
        return texts;
    }

    /** Rows that come in the order of their key, and end with null. */
    public static final class Rows implements Snapshot.Rows {
        private final Shape shape;
        private final Supplier<@Nullable Row> rows;
        private final Function<Object, String> text;
        private @Nullable Row last;

        /** {@code text} spells a value of the key. */
        public Rows(Shape shape, Supplier<@Nullable Row> rows, Function<Object, String> text) {
            this.shape = shape;
            this.rows = rows;
            this.text = text;
        }

        /** Other rows of the same table. */
        Rows from(Supplier<@Nullable Row> others) {
            return new Rows(shape, others, text);
        }

        @Override
        public Shape shape() {
            return shape;
        }

        @Override
        public @Nullable Row next() {
            last = rows.get();
            return last;
        }

        @Override
        public String cursor() {
            Row row = requireNonNull(last);
            return of(shape.key().stream()
                    .map(column -> text.apply(requireNonNull(row.get(column))))
                    .toList());
        }

        /** Reads all the rows, and gives the cursor of the last; empty if there is none. */
        public String lastCursor() {
            String cursor = "";
            while (next() != null) {
                cursor = cursor();
            }
            return cursor;
        }
    }
}
