package io.bactrian.internal.audit;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.transform.ChangeMapper;
import io.bactrian.internal.transform.TargetDates;
import io.bactrian.spi.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** A source with the names, rows and dates that the mapping options give the target. */
final class MappedReader implements SourceReader {
    private final SourceReader source;
    private final ChangeMapper mapper;
    private final Map<Shape, Shape> originals = new LinkedHashMap<>();
    private final Map<Shape, String> refused = new LinkedHashMap<>();

    MappedReader(SourceReader source, TargetOptions options, Session target) {
        this.source = source;
        this.mapper = new ChangeMapper(options, TargetDates.of(target.foresight()));
        source.refused().forEach((table, reason) -> refused.put(mappedOrBare(table), reason));
        for (Shape table : source.tables()) {
            try {
                originals.put(mapper.shape(table), table);
            } catch (ConfigurationException clash) {
                refused.put(mappedOrBare(table), String.valueOf(clash.getMessage()));
            }
        }
    }

    private Shape mappedOrBare(Shape table) {
        try {
            return mapper.shape(table);
        } catch (ConfigurationException clash) {
            return new Shape(table.schema(), table.table(), List.of(), List.of());
        }
    }

    @Override
    public List<Shape> tables() {
        return List.copyOf(originals.keySet());
    }

    @Override
    public Map<Shape, String> refused() {
        return refused;
    }

    @Override
    public long estimate(Shape table) {
        return source.estimate(requireNonNull(originals.get(table)));
    }

    @Override
    public void read(Shape table, ObjIntConsumer<List<Change>> batches) {
        source.read(requireNonNull(originals.get(table)), (changes, read) -> batches.accept(mapper.map(changes), read));
    }

    @Override
    public boolean keepLog() {
        return source.keepLog();
    }

    @Override
    public void trail(String position, Consumer<List<Change>> batches) {
        source.trail(position, changes -> {
            List<Change> mapped = new ArrayList<>(changes.size());
            for (Change change : changes) {
                try {
                    mapped.addAll(mapper.map(List.of(change)));
                } catch (ConfigurationException stopsItsEntity) {
                    // It never reaches the target, so it explains no difference.
                }
            }
            batches.accept(mapped);
        });
    }

    @Override
    public void close() {
        source.close();
    }
}
