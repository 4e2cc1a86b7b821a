package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The commented YAML route that init writes for two URLs. */
final class RouteTemplate {
    /**
     * A kind of source.
     *
     * @param databaseOption names the database
     * @param tableOption selects tables
     * @param parameters the option for each parameter of a URL that has one
     */
    private record SourceType(
            String scheme, int port, String databaseOption, String tableOption, Map<String, String> parameters) {}

    private static final SourceType MYSQL = new SourceType(
            "debezium-mysql", 3306, "databaseIncludeList", "tableIncludeList", Map.of("sslMode", "databaseSslMode"));

    private static final Map<String, SourceType> SOURCES = Map.of(
            "postgresql",
            new SourceType(
                    "debezium-postgres",
                    5432,
                    "databaseDbname",
                    "tableIncludeList",
                    Map.of(
                            "sslmode", "databaseSslmode",
                            "sslrootcert", "databaseSslrootcert",
                            "sslcert", "databaseSslcert",
                            "sslkey", "databaseSslkey",
                            "sslpassword", "databaseSslpassword",
                            "currentSchema", "schemaIncludeList")),
            "mysql",
            MYSQL,
            "mariadb",
            MYSQL,
            "sqlserver",
            new SourceType(
                    "debezium-sqlserver",
                    1433,
                    "databaseNames",
                    "tableIncludeList",
                    Map.of(
                            "encrypt", "additionalProperties.database.encrypt",
                            "trustServerCertificate", "additionalProperties.database.trustServerCertificate")),
            "oracle",
            new SourceType("debezium-oracle", 1521, "databaseDbname", "tableIncludeList", Map.of()),
            "db2",
            new SourceType("debezium-db2", 50_000, "databaseDbname", "tableIncludeList", Map.of()),
            "mongodb",
            new SourceType("debezium-mongodb", 27_017, "databaseIncludeList", "collectionIncludeList", Map.of()));

    /** MariaDB's driver has other names for the modes of MySQL's. */
    private static final Map<String, String> MYSQL_TLS_MODES = Map.of(
            "disable", "disabled", "trust", "required", "verify-ca", "verify_ca", "verify-full", "verify_identity");

    private static final String BEAN = """
            - beans:
                - name: target
                  type: com.zaxxer.hikari.HikariDataSource
                  destroyMethod: close
                  properties:
            %s""";

    private static final String ROUTE = """
            - route:
                # The pipeline's state is stored under this id, so keep it once the pipeline has run.
                id: %1$s
                from:
                  uri: bactrian:%2$s:%1$s
                  parameters:
            %3$s        # Every table is copied, unless you select some:
                    # %4$s: %5$s
                  steps:
                    - to:
                        uri: bactrian:%6$s:target
                        parameters:
            %7$s              # A key that the target already has: UPSERT overwrites the row, SKIP keeps it, FAIL stops that table.
                          insertConflictStrategy: UPSERT
                          # The target's spelling of table and column names: KEEP, LOWER, UPPER or SNAKE.
                          # names: SNAKE
                          # Write NULL for a date that the target has no value for, such as 0000-00-00.
                          # invalidDates: "NULL"
                          # Follow renamed columns and tables, and changed types and keys, as well as new columns.
                          # schemaEvolution: FOLLOW
                          # Any of these can be set for one table, and so can a filter or a column's name:
                          # entity.%8$s.orders.where: "${body[region]} == 'EU'"
                          # entity.%8$s.orders.rename.qty: quantity
            """;

    private final DatabaseUrl from;
    private final DatabaseUrl to;
    private final SourceType source;
    private final Set<String> variables = new LinkedHashSet<>();
    private final List<String> ignored = new ArrayList<>();

    RouteTemplate(DatabaseUrl from, DatabaseUrl to) {
        this.from = from;
        this.to = to;
        this.source = Optional.ofNullable(SOURCES.get(from.product()))
                .orElseThrow(() -> new ConfigurationException("Cannot read changes from " + from.product()
                        + ". The sources are PostgreSQL, MySQL, MariaDB, MongoDB, SQL Server, Oracle and Db2."));
    }

    /** The stock endpoint that the route reads. */
    String sourceScheme() {
        return source.scheme;
    }

    /** The environment variables that the {@link #yaml} reads. */
    Set<String> variables() {
        return variables;
    }

    /** The parameters of the source's URL that the {@link #yaml} has no option for. */
    List<String> ignored() {
        return ignored;
    }

    /** {@code jsonSchema}: the location of the JSON schema, relative to the route. */
    String yaml(String id, String jsonSchema) {
        boolean documents = to.product().equals("mongodb");
        String schema =
                switch (from.product()) {
                    case "postgresql" -> "public";
                    case "mysql", "mariadb", "mongodb" -> from.database().replaceAll("\\p{Cntrl}", "_");
                    default -> "myschema";
                };
        return "# yaml-language-server: $schema=" + jsonSchema + "\n"
                + "# Try it with `bactrian check`, start it with `bactrian run`, and end a migration with `bactrian cutover`.\n"
                + (documents ? "" : BEAN.formatted(lines(dataSource(), 8)))
                + ROUTE.formatted(
                        id,
                        source.scheme,
                        lines(from.product().equals("mongodb") ? mongoSource() : sqlSource(), 8),
                        source.tableOption,
                        schema + ".orders," + schema + ".customers",
                        documents ? "mongodb" : "jdbc",
                        documents ? lines(mongoTarget(), 14) : "",
                        schema);
    }

    private Map<String, Object> dataSource() {
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("jdbcUrl", to.withoutLogin(name -> variable("TARGET_" + name)));
        Optional.ofNullable(to.user()).ifPresent(user -> options.put("username", user));
        if (to.hasPassword()) {
            options.put("password", variable("TARGET_PASSWORD"));
        }
        return options;
    }

    private Map<String, Object> sqlSource() {
        String user = from.user();
        if (user == null) {
            throw DatabaseUrl.mistake(from.option(), "it names no user");
        }
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("databaseHostname", from.host());
        options.put("databasePort", from.port(source.port));
        options.put("databaseUser", raw(user));
        if (from.hasPassword()) {
            options.put("databasePassword", "RAW(" + variable("SOURCE_PASSWORD") + ")");
        }
        options.put(source.databaseOption, database());
        if (source.equals(MYSQL) && (isOn("requireSSL") || isOn("useSSL"))) {
            options.put("databaseSslMode", isOn("verifyServerCertificate") ? "verify_ca" : "required");
        } else if (from.product().equals("postgresql") && isOn("ssl")) {
            options.put("databaseSslmode", "verify-full");
        }
        for (String name : from.parameters().keySet()) {
            String value = from.parameter(name).orElseThrow();
            Optional<String> option = source.parameters.entrySet().stream()
                    .filter(known -> known.getKey().equalsIgnoreCase(name))
                    .map(Map.Entry::getValue)
                    .findFirst();
            if (option.isPresent() && DatabaseUrl.isSecret(name)) {
                options.put(option.get(), "RAW(" + variable("SOURCE_" + name) + ")");
            } else if (option.isPresent()) {
                String mode = value.toLowerCase(Locale.ROOT);
                options.put(option.get(), source.equals(MYSQL) ? MYSQL_TLS_MODES.getOrDefault(mode, mode) : raw(value));
            } else if (!name.matches("(?i)database(Name)?|ssl|(use|require)SSL|verifyServerCertificate")) {
                ignored.add(name);
            }
        }
        return options;
    }

    private boolean isOn(String parameter) {
        return from.parameter(parameter).filter("true"::equalsIgnoreCase).isPresent();
    }

    /** An include list holds regular expressions. */
    private String database() {
        return raw(
                source.databaseOption.endsWith("List")
                        ? from.database().replaceAll("[^\\p{L}\\d_-]", "\\\\$0")
                        : from.database());
    }

    private Map<String, Object> mongoSource() {
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("mongodbConnectionString", raw(from.withoutLogin(name -> variable("SOURCE_" + name))));
        mongoLogin(from, "SOURCE_PASSWORD", List.of("mongodbUser", "mongodbPassword", "mongodbAuthsource"), options);
        options.put(source.databaseOption, database());
        return options;
    }

    private Map<String, Object> mongoTarget() {
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("connectionUriString", raw(to.withoutLogin(name -> variable("TARGET_" + name))));
        mongoLogin(to, "TARGET_PASSWORD", List.of("username", "password", "authSource"), options);
        options.put("database", raw(to.database()));
        return options;
    }

    /** {@code names}: the options for the user, the password, and the database that knows the user. */
    private void mongoLogin(DatabaseUrl url, String password, List<String> names, Map<String, Object> options) {
        String user = url.user();
        if (user != null) {
            options.put(names.get(0), raw(user));
            if (url.hasPassword()) {
                options.put(names.get(1), "RAW(" + variable(password) + ")");
            }
            options.put(
                    names.get(2),
                    url.parameter("authSource")
                            .orElse(url.address().startsWith("mongodb+srv") ? "admin" : url.database()));
        }
    }

    private String variable(String name) {
        String variable = name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
        variables.add(variable);
        return "{{env:" + variable + "}}";
    }

    /** Keeps Camel from reading a value as several options. */
    private static String raw(String value) {
        return value.matches("[^&?#]*") ? value : "RAW(" + value + ")";
    }

    /** A JSON value is YAML too. */
    private static String lines(Map<String, Object> options, int indent) {
        return options.entrySet().stream()
                .map(option -> " ".repeat(indent) + option.getKey() + ": " + Json.write(option.getValue()) + "\n")
                .collect(Collectors.joining());
    }
}
