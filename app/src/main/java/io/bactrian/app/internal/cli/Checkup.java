package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.internal.Values;
import io.bactrian.internal.audit.Inspection;
import io.bactrian.internal.audit.TriggerInspection;
import io.bactrian.internal.pipeline.StoredState;
import io.bactrian.internal.source.Feeder;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.sources.internal.capture.Capture;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.capture.SourceTable;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The findings on both ends of a pipeline. What is wrong at one end does not keep the other from being looked at. */
record Checkup(List<Finding> source, List<Finding> target, int entities) {
    /**
     * {@code steps}: whether the route may change rows on their way. {@code feeders} and {@code shared} know the
     * pipelines checked so far.
     *
     * @throws ConfigurationException if the options name an entity that there is not
     */
    static Checkup of(PipelineEnds wiring, boolean steps, Map<String, List<Feeder>> feeders, SharedTables shared) {
        List<Finding> findings =
                new ArrayList<>(wiring.capture().map(Capture::findings).orElse(List.of()));
        Map<String, TableBehaviour> behaviours = new HashMap<>();
        Optional<List<Shape>> shapes =
                wiring.capture().isPresent() ? shapes(wiring.source(), behaviours) : sample(wiring, findings);
        Checkup checkup =
                new Checkup(findings, new ArrayList<>(), shapes.map(List::size).orElse(0));
        Optional<StoredState> state = checkup.inspect(
                wiring,
                shapes.orElse(List.of()).stream()
                        .filter(shape -> !shape.columns().isEmpty())
                        .toList(),
                behaviours,
                feeders,
                shared,
                steps);
        if (shapes.isEmpty()) {
            checkup.target.add(Finding.info("Its tables are not checked, since the source's cannot be listed."));
        } else {
            state.ifPresent(known ->
                    wiring.options().validate(shapes.get(), known.entities().keySet()));
        }
        return checkup;
    }

    /** Empty if they cannot be listed, which the source's findings explain. It fills {@code behaviours} too. */
    private static Optional<List<Shape>> shapes(Capture capture, Map<String, TableBehaviour> behaviours) {
        try (SourceDatabase database = capture.connector().connect()) {
            behaviours.putAll(database.behaviours());
            return Optional.of(
                    database.tables().stream().map(SourceTable::shape).toList());
        } catch (ConfigurationException | OutageException e) {
            return Optional.empty();
        }
    }

    /** The entities that a source without tables shows in its first messages. */
    private static Optional<List<Shape>> sample(PipelineEnds wiring, List<Finding> findings) {
        try {
            List<Shape> shapes = wiring.origin().inspect();
            findings.add(
                    shapes.isEmpty()
                            ? Finding.warning("No topic matches yet. One that appears later is read.")
                            : Finding.info("The entities are judged by the first messages of each partition."));
            return Optional.of(shapes);
        } catch (ConfigurationException | OutageException e) {
            findings.add(Finding.error(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    private Optional<StoredState> inspect(
            PipelineEnds wiring,
            List<Shape> shapes,
            Map<String, TableBehaviour> behaviours,
            Map<String, List<Feeder>> feeders,
            SharedTables shared,
            boolean steps) {
        try (Session session = wiring.target().open();
                LazySourceColumns columns = new LazySourceColumns(wiring)) {
            StateStore store = session.state(wiring.name());
            store.denial()
                    .ifPresent(denial ->
                            target.add(Finding.error("The pipeline's state cannot be kept in the bactrian_* tables. "
                                    + denial + " Or set stateStore to another database.")));
            StoredState state = StoredState.read(wiring.name(), store, wiring.options());
            session.rollback();
            // A pipeline that runs meanwhile moves on, which would look like a gap.
            wiring.capture()
                    .flatMap(capture -> capture.obstacleAt(state.position()))
                    .filter(obstacle -> StoredState.read(wiring.name(), store, wiring.options())
                            .position()
                            .equals(state.position()))
                    .ifPresent(source::add);
            session.rollback();
            if (steps && !shapes.stream().allMatch(shape -> state.written().containsKey(shape.entity()))) {
                target.add(
                        Finding.info(
                                "The route's steps are not run, so a column that one of them changes is judged as the source has it."));
            }
            Inspection.Listener listener = (level, entity, text) -> target.add(new Finding(level, entity, text));
            List<Shape> written = shapes.stream()
                    .map(shape -> steps ? state.written().getOrDefault(shape.entity(), shape) : shape)
                    .toList();
            new Inspection(session, wiring.options(), state, listener).run(shapes, columns, steps);
            TriggerInspection.run(session, store, wiring.options(), written, behaviours, feeders, listener);
            if (session.sink().isEmpty()) {
                target.addAll(shared.add(wiring, shapes));
            }
            return Optional.of(state);
        } catch (OutageException e) {
            target.add(Finding.error(Values.sentence(String.valueOf(e.getMessage()))
                    + " Check the host and the port, and that the server is running."));
        } catch (ConfigurationException | RefusalException e) {
            target.add(Finding.error(String.valueOf(e.getMessage())));
        }
        return Optional.empty();
    }
}
