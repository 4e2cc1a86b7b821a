package io.bactrian.camel.relational;

import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An H2 database with another vendor's catalog, as that vendor's manual describes it. Debezium's own connector and
 * Bactrian's SQL both run against it. It shows how the two work together, and nothing about the real server.
 */
public abstract class Imitation implements AutoCloseable {
    private static final Map<String, Imitation> OPEN = new ConcurrentHashMap<>();
    private static final AtomicInteger COUNT = new AtomicInteger();

    protected final String name = "SHOP" + COUNT.incrementAndGet();
    private final String url;
    protected final Connection own;

    /** Debezium makes this by name. */
    public static final class Factory implements JdbcConnection.ConnectionFactory {
        @Override
        public Connection connect(JdbcConfiguration config) throws SQLException {
            Imitation database = OPEN.get(config.getDatabase());
            if (!"p&ss+w%41rd".equals(config.getPassword())) {
                throw database.refusedLogin();
            }
            return database.translating(Connection.class, DriverManager.getConnection(database.url));
        }
    }

    protected Imitation(String settings, String script) {
        this.url = "jdbc:h2:mem:" + name + ";LOCK_TIMEOUT=60000;" + settings;
        try {
            this.own = DriverManager.getConnection(url);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        OPEN.put(name, this);
        run("runscript from 'classpath:/io/bactrian/camel/relational/" + script + "'");
    }

    protected static Imitation of(Connection connection) throws SQLException {
        return OPEN.get(connection.getCatalog());
    }

    /** The options that lead a connector here. Nothing connects to the host. */
    protected static String login() {
        return "databaseHostname=127.0.0.1&databaseUser=cdc&databasePassword=RAW(p&ss+w%41rd)&pollIntervalMs=20&heartbeatIntervalMs=20"
                + "&additionalProperties.database.connection.factory.class=" + Factory.class.getName();
    }

    protected abstract SQLException refusedLogin();

    /** The vendor's SQL as H2 takes it. */
    protected abstract String translate(String sql);

    private <T> T translating(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader() == null ? getClass().getClassLoader() : type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> {
                    if (method.getName().matches("prepareStatement|execute.*")
                            && arguments != null
                            && arguments[0] instanceof String sql) {
                        arguments[0] = translate(sql);
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        if (method.getName().equals("getString") && "BASE TABLE".equals(result)) {
                            return "TABLE";
                        }
                        boolean wrapped = method.getName().matches("createStatement|getMetaData|getTables")
                                && type != ResultSet.class;
                        return wrapped ? translating(method.getReturnType(), result) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    /** Runs a statement as the server itself would. */
    protected synchronized void run(String sql, Object... parameters) {
        try (PreparedStatement statement = own.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            statement.execute();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    protected synchronized List<String> column(String sql) {
        try (Statement statement = own.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    protected synchronized void inTransaction(Runnable work) {
        run("begin");
        work.run();
        run("commit");
    }

    @Override
    public void close() throws SQLException {
        OPEN.remove(name);
        own.close();
    }
}
