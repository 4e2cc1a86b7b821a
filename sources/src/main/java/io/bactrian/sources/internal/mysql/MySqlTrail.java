package io.bactrian.sources.internal.mysql;

import io.bactrian.Change;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.SecondReader;
import io.bactrian.spi.OutageException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A second reader of the binlog. It has no history, and reads rows by the tables' present definitions. */
final class MySqlTrail implements SecondReader, BinlogTables.Entities {
    private final MySqlConnector connector;
    private final MySqlSql sql;
    private final Function<String, Optional<BinlogPosition>> start;
    private final SchemaHistory history = SchemaHistory.unstored();
    private @Nullable BinlogPosition reached;

    /** {@code start} tells where a position of the pipeline is in this server's binlog, if it still is. */
    MySqlTrail(MySqlConnector connector, MySqlSql sql, Function<String, Optional<BinlogPosition>> start) {
        this.connector = connector;
        this.sql = sql;
        this.start = start;
    }

    /** Past a gap, the pipeline applies nothing more, so nothing is under way. */
    @Override
    public void read(String position, Consumer<Change> changes) {
        BinlogPosition from = reached != null
                ? reached
                : start.apply(position)
                        .map(found -> found.with(
                                history.add(
                                        SchemaHistory.Version.of(new MySqlCatalog(sql, connector.options()).tables())),
                                Gtids.UNKNOWN))
                        .orElse(null);
        if (from == null) {
            return;
        }
        BinlogPosition present = BinlogPosition.present(sql);
        try (Binlog binlog = new Binlog(connector, sql, history, from, this)) {
            while (present.isAfter(binlog.position())) {
                binlog.poll(new Log.Listener() {
                    @Override
                    public void change(Change change) {
                        changes.accept(change);
                    }

                    @Override
                    public void end(String unused) {}
                });
            }
            reached = binlog.position();
        }
    }

    @Override
    public boolean follows(String entity) {
        return true;
    }

    @Override
    public void reload(String entity, String reason) {
        throw new OutageException(
                "Cannot tell which changes of " + entity + " are under way. " + reason
                        + " Let the pipeline catch up, and try again.",
                null);
    }
}
