package io.bactrian.catalog.internal.connection;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the codec that a write would ask, and the dialect's {@link Permits}. */
public final class JdbcForesight implements Foresight {
    private final SessionConnection channel;
    private final JdbcTables tables;
    private final @Nullable Permits permits;

    public JdbcForesight(SessionConnection channel, JdbcTables tables) {
        this.channel = channel;
        this.tables = tables;
        this.permits = channel.dialect().permits(channel.link()).orElse(null);
    }

    @Override
    public boolean knowsPrivileges() {
        return permits != null;
    }

    @Override
    public Optional<String> denial(Need need, String table) {
        Permits known = permits;
        return known == null ? Optional.empty() : channel.aside(() -> denial(known, need, table));
    }

    private Optional<String> denial(Permits known, Need need, String name) throws SQLException {
        Optional<Table> table = tables.describe(name);
        if (table.isPresent()) {
            return need == Need.ALTER ? known.toAlter(table.get()) : known.toWrite(table.get());
        }
        Link link = channel.link();
        int dot = name.indexOf('.');
        String schema = dot < 0
                ? channel.dialect().describer().defaultSchema(link)
                : link.syntax().newName(name.substring(0, dot));
        return known.toCreate(schema, link.syntax().newName(name.substring(dot + 1)));
    }

    @Override
    public Optional<String> misfit(Table table, TableColumn column, Object value) {
        try {
            channel.link().codec().fit(value, column);
        } catch (RefusalException e) {
            return Optional.of(e.reason());
        }
        Permits known = permits;
        return known == null ? Optional.empty() : channel.aside(() -> known.toHold(table, column, value));
    }
}
