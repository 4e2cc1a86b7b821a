package io.bactrian.camel.internal.exchange;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.camel.internal.exchange.rows.MapRows;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what would keep a step with no change source from writing. It writes nothing. */
public final class DestinationCheck {
    private final RowDestination destination;
    private final TargetOptions options;
    private final List<Finding> findings = new ArrayList<>();

    private DestinationCheck(RowDestination destination, TargetOptions options) {
        this.destination = destination;
        this.options = options;
    }

    public static List<Finding> of(RowDestination destination, TargetOptions options) {
        DestinationCheck check = new DestinationCheck(destination, options);
        try (Session session = destination.target().open()) {
            check.inspect(session);
        } catch (OutageException e) {
            check.findings.add(Finding.error(Values.sentence(String.valueOf(e.getMessage()))
                    + " Check the host and the port, and that the server is running."));
        } catch (ConfigurationException | RefusalException e) {
            check.findings.add(Finding.error(String.valueOf(e.getMessage())));
        }
        return check.findings;
    }

    private void inspect(Session session) {
        if (session.sink().isPresent()) {
            throw ExchangeWriter.onlyForPipelines(destination.target().name());
        } else if (!destination.hasSchema()) {
            findings.add(Finding.info("This target has no tables to check before a row is sent."));
            return;
        }
        TargetTables tables =
                new TargetTables(destination.target().name(), options, (name, shape) -> session.describe(name));
        tables.refuseUnknownEntities(List.of());
        if (options.defaults().table().contains("${")) {
            findings.add(
                    Finding.info("Each message names its table, so none is checked. For rows, set the option table."));
            return;
        }
        Shape entity = MapRows.entity(tables);
        EntityOptions own = options.of(entity.entity());
        String name = own.tableFor(entity);
        Optional<Table> table = tables.table(entity);
        if (table.isEmpty()) {
            session.close(); // the pool may have no second connection
            findings.add(Finding.error("There is no table " + name + "."
                    + Spelling.suggestion(name, destination.tableNames()) + " Create it, or correct the name."));
            return;
        }
        session.foresight().denial(Foresight.Need.WRITE, name).ifPresent(denial -> findings.add(Finding.error(denial)));
        columns(table.get(), own);
        destination.checkStatement(tables, entity, table.get());
        key(table.get(), own);
    }

    private void columns(Table table, EntityOptions own) {
        List<String> names = table.columns().stream().map(TableColumn::name).toList();
        Stream.of(
                        own.keyColumns(),
                        own.constants().keySet(),
                        own.onInsert().keySet(),
                        own.mapping().renames().values())
                .flatMap(Collection::stream)
                .filter(column -> table.indexOf(column) < 0)
                .forEach(column -> findings.add(Finding.error("The options name the column " + column + ", which "
                        + table.id() + " lacks." + Spelling.suggestion(column, names))));
    }

    private void key(Table table, EntityOptions own) {
        Set<Integer> named = own.keyColumns().stream().map(table::indexOf).collect(Collectors.toSet());
        if (table.uniqueIndexes().stream()
                .noneMatch(index -> named.isEmpty()
                        || named.equals(
                                index.columns().stream().map(table::indexOf).collect(Collectors.toSet())))) {
            findings.add(Finding.warning(ExchangeWriter.noKey(own.insertConflictStrategy(), table.name(), table)));
        }
    }
}
