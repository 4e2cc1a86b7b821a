package io.bactrian.catalog.internal.session;

import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.spi.Marks;
import io.bactrian.spi.Table;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A product's {@link OriginMarks} in a session. What only a restart of the server can change is asked once. */
final class JdbcMarks implements Marks {
    private final SessionConnection connection;
    private final OriginMarks product;
    private @Nullable String server;
    private @Nullable String obstacle;
    private boolean read;

    private JdbcMarks(SessionConnection connection, OriginMarks product) {
        this.connection = connection;
        this.product = product;
    }

    static Marks of(SessionConnection connection) {
        return connection.rows() instanceof OriginMarks.Offered offered
                ? offered.marks()
                        .<Marks>map(own -> new JdbcMarks(connection, own))
                        .orElse(NONE)
                : NONE;
    }

    @Override
    public String databaseOf(Table table) {
        if (server == null) {
            server = connection.call(product::server);
        }
        return OriginMarks.id(server, table.schema());
    }

    @Override
    public boolean isRead() {
        read = read || connection.call(product::isRead);
        return read;
    }

    @Override
    public Optional<String> obstacle() {
        if (obstacle == null) {
            obstacle = connection.call(product::obstacle).orElse("");
        }
        return obstacle.isEmpty() ? Optional.empty() : Optional.of(obstacle);
    }

    @Override
    public void mark(List<String> origins) {
        connection.run(() -> product.write(OriginMarks.encode(origins)));
    }
}
