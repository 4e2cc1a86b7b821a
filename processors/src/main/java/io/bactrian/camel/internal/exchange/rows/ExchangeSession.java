package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.spi.Session;
import java.util.function.BooleanSupplier;

/**
 * One exchange's session.
 *
 * @param joined whether its transaction is a part of the route's
 * @param canUndo whether its rollback takes anything back
 * @param answer puts what a wrapped endpoint answered into the exchange, after the commit
 * @param release gives back what the session was opened on
 */
public record ExchangeSession(
        Session session, boolean joined, BooleanSupplier canUndo, Runnable answer, Runnable release)
        implements AutoCloseable {
    public static ExchangeSession of(Session session, Runnable answer) {
        return new ExchangeSession(session, false, () -> true, answer, () -> {});
    }

    @Override
    public void close() {
        try {
            session.close();
        } finally {
            release.run();
        }
    }
}
