package io.bactrian.catalog.jdbc;

import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.Optional;

/** What a server would refuse this user, asked without a write. Each answer is the reason, with its remedy; or empty. */
public interface Permits {
    Optional<String> toWrite(Table table) throws SQLException;

    Optional<String> toAlter(Table table) throws SQLException;

    Optional<String> toCreate(String schema, String name) throws SQLException;

    /** Why the server would refuse a value that the {@link Codec} lets pass, as a clause without a remedy. */
    default Optional<String> toHold(Table table, TableColumn column, Object value) throws SQLException {
        return Optional.empty();
    }
}
