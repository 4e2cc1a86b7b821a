package io.bactrian.catalog.internal.split;

import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The session of a target that is only written to. It has no tables. */
final class SinkSession implements Session {
    private final Supplier<ChangeSink> opener;
    private final Optional<ChangeSink> lazy = Optional.of(new Lazy());
    private @Nullable ChangeSink opened;

    SinkSession(Supplier<ChangeSink> opener) {
        this.opener = opener;
    }

    @Override
    public Optional<ChangeSink> sink() {
        return lazy;
    }

    @Override
    public Optional<Table> describe(String name) {
        return Optional.empty();
    }

    @Override
    public boolean savepoints() {
        return false;
    }

    @Override
    public boolean transactional() {
        return false;
    }

    @Override
    public void commit() {}

    @Override
    public void rollback() {
        if (opened != null) {
            opened.discard();
        }
    }

    @Override
    public void close() {
        if (opened != null) {
            opened.close();
            opened = null;
        }
    }

    @Override
    public void create(String name, List<Column> columns, List<String> key) {
        throw noTables();
    }

    @Override
    public void addColumn(Table table, Column column) {
        throw noTables();
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) {
        throw noTables();
    }

    @Override
    public boolean write(RowBatch batch) {
        throw noTables();
    }

    @Override
    public String statement(RowBatch batch) {
        throw noTables();
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        throw noTables();
    }

    @Override
    public void savepoint() {
        throw noTables();
    }

    @Override
    public void rollbackToSavepoint() {
        throw noTables();
    }

    @Override
    public StateStore state(String pipeline) {
        throw noTables();
    }

    private static ConfigurationException noTables() {
        return new ConfigurationException("This target takes a pipeline's changes, and has no rows to look up.");
    }

    private final class Lazy implements ChangeSink {
        private ChangeSink real() {
            if (opened == null) {
                opened = opener.get();
            }
            return opened;
        }

        @Override
        public void add(Delivery delivery) {
            real().add(delivery);
        }

        @Override
        public void flush() {
            real().flush();
        }

        @Override
        public void discard() {
            rollback();
        }

        @Override
        public boolean replaysExactly() {
            return real().replaysExactly();
        }

        @Override
        public boolean removesRows() {
            return real().removesRows();
        }

        @Override
        public void close() {
            SinkSession.this.close();
        }
    }
}
