package io.bactrian.bench;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Sorts;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Server;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.bson.Document;

/** An empty database at one end of {@link SchemaCrashHarness}'s pipeline, behind a proxy. */
interface CrashEnd extends AutoCloseable {
    /** The products that it can be. MongoDB can only be the target. */
    enum Kind {
        POSTGRESQL,
        MYSQL,
        MARIADB,
        MONGODB
    }

    /** {@code cluster} is the server to use for PostgreSQL. */
    static CrashEnd open(Kind kind, Cluster cluster) {
        return switch (kind) {
            case POSTGRESQL, MYSQL, MARIADB -> Relational.open(Product.valueOf(kind.name()), cluster);
            case MONGODB ->
                new Documents(
                        MongoServer.replicaSet().newDatabase(),
                        MongoServer.replicaSet().newProxy());
        };
    }

    Proxy proxy();

    /** Takes the server away and brings it back. PostgreSQL is crashed; to the others, all connections are cut. */
    default void interrupt() {
        proxy().refuse();
        Waiting.pause(Duration.ofSeconds(1));
        proxy().restore();
    }

    /** A text that only a request to commit holds. */
    String commit();

    /** Starts a process that writes to this database. */
    Bactrian replicateInto(Stage stage, Bactrian.Step source, Map<String, String> options);

    /** Some columns of each row, as text and by id. The first column is the key, {@code id}. */
    List<String> rows(String table, List<String> columns);

    /** The highest id of a table, as text. */
    String newest(String table);

    @Override
    void close();

    /** A database that takes SQL. */
    record Relational(Product product, String name, UrlDataSource direct, Proxy proxy, Runnable crash, Runnable drop)
            implements CrashEnd {
        static Relational open(Product product, Cluster cluster) {
            if (product == Product.POSTGRESQL) {
                return new Relational(
                        product,
                        "db",
                        cluster.fresh("db"),
                        new Proxy("127.0.0.1", cluster.port),
                        cluster::crashAndRecover,
                        () -> {});
            }
            Database database = Server.of(product).newDatabase();
            return new Relational(
                    product,
                    database.name(),
                    new UrlDataSource(database.jdbcUrl(), database.user(), database.password()),
                    database.newProxy(),
                    () -> {},
                    database::close);
        }

        Bactrian.Step asSource() {
            boolean postgres = product == Product.POSTGRESQL;
            return new Bactrian.Step(
                    "bactrian:debezium-" + (postgres ? "postgres" : "mysql") + ":source",
                    Map.of(
                            "databaseHostname",
                            proxy.host(),
                            "databasePort",
                            proxy.port(),
                            "databaseUser",
                            direct.user(),
                            "databasePassword",
                            direct.password(),
                            postgres ? "databaseDbname" : "databaseIncludeList",
                            name));
        }

        /** The columns of each table, in order. */
        Map<String, List<String>> tables() {
            return new Sql(direct)
                            .rows(
                                    "select table_name, column_name from information_schema.columns where table_schema = '"
                                            + (product == Product.POSTGRESQL ? "public" : name)
                                            + "' order by ordinal_position")
                            .stream()
                            .map(row -> row.split("\\|", 2))
                            .collect(Collectors.groupingBy(
                                    row -> row[0], Collectors.mapping(row -> row[1], Collectors.toList())));
        }

        @Override
        public void interrupt() {
            if (product == Product.POSTGRESQL) {
                crash.run();
            } else {
                CrashEnd.super.interrupt();
            }
        }

        @Override
        public String commit() {
            return "COMMIT";
        }

        /** No statement is prepared or encrypted, so that the proxy sees commits. */
        @Override
        public Bactrian replicateInto(Stage stage, Bactrian.Step source, Map<String, String> options) {
            String url = product.jdbcUrl(proxy.host(), proxy.port(), name)
                    + switch (product) {
                        case POSTGRESQL -> "?prepareThreshold=0";
                        case MYSQL -> "&sslMode=DISABLED";
                        case MARIADB -> "";
                    };
            return new Bactrian(
                    stage,
                    "altered",
                    source,
                    new Bactrian.Step("bactrian:jdbc:target", options),
                    List.of(Bactrian.pool(new UrlDataSource(url, direct.user(), direct.password()))));
        }

        @Override
        public List<String> rows(String table, List<String> columns) {
            return new Sql(direct).rows("select " + String.join(", ", columns) + " from " + table + " order by id");
        }

        @Override
        public String newest(String table) {
            return new Sql(direct).rows("select max(id) from " + table).get(0);
        }

        @Override
        public void close() {
            proxy.close();
            drop.run();
        }
    }

    /** A MongoDB database, in a replica set. */
    record Documents(MongoDatabase database, Proxy proxy) implements CrashEnd {
        @Override
        public String commit() {
            return "commitTransaction";
        }

        @Override
        public Bactrian replicateInto(Stage stage, Bactrian.Step source, Map<String, String> options) {
            Map<String, String> own = new HashMap<>(options);
            own.put("connectionUriString", MongoServer.replicaSet().uri(proxy));
            own.put("database", database.getName());
            return new Bactrian(stage, "altered", source, new Bactrian.Step("bactrian:mongodb:target", own), List.of());
        }

        @Override
        public List<String> rows(String table, List<String> columns) {
            return database.getCollection(table)
                    .find()
                    .sort(Sorts.ascending("_id"))
                    .map(row -> columns.stream()
                            .map(column -> Objects.toString(row.get(column.equals("id") ? "_id" : column), "NULL"))
                            .collect(Collectors.joining("|")))
                    .into(new ArrayList<>());
        }

        @Override
        public String newest(String table) {
            Document row = database.getCollection(table)
                    .find()
                    .sort(Sorts.descending("_id"))
                    .first();
            return row == null ? "NULL" : String.valueOf(row.get("_id"));
        }

        @Override
        public void close() {
            proxy.close();
            database.drop();
        }
    }
}
