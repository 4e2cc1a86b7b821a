package io.bactrian.app.internal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends logs to standard error, without passwords. A system property of the same name overrides each setting. */
public final class Logging {
    private static final String PREFIX = "org.slf4j.simpleLogger.";

    /** Each of these reports what Bactrian reports itself, but with a stack trace, and again at every retry. */
    private static final List<String> SILENT = List.of(
            "io.debezium",
            "org.apache.kafka",
            "com.zaxxer.hikari",
            "org.mariadb",
            "org.mongodb",
            "io.zonky",
            "org.apache.camel.impl.engine.AbstractCamelContext",
            "org.apache.camel.impl.engine.InternalRouteStartupManager");

    /** Only these tell of a value that Debezium could not convert, and has made NULL. */
    private static final List<String> CONVERTERS = List.of(
            "io.debezium.relational.TableSchemaBuilder",
            "io.debezium.connector.sqlserver.SqlServerValueConverters",
            "io.debezium.connector.oracle.OracleValueConverters",
            "io.debezium.connector.db2.Db2ValueConverters");

    private Logging() {}

    /** Call it before the first logger is made. */
    public static void configure() {
        set("showDateTime", "true");
        set("dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
        set("showThreadName", "false");
        set("showShortLogName", "true");
        set("log.org.apache.camel", "warn");
        SILENT.forEach(logger -> set("log." + logger, "off"));
        CONVERTERS.forEach(logger -> set("log." + logger, "warn"));
        System.getProperties()
                .putIfAbsent("java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT.%1$tL %4$s %3$s - %5$s%n");
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8) {
            @Override
            public void print(@Nullable String text) {
                super.print(Secrets.hide(String.valueOf(text)));
            }

            @Override
            public void print(@Nullable Object value) {
                print(String.valueOf(value));
            }

            @Override
            public void println(@Nullable String line) {
                print(line + System.lineSeparator());
            }

            @Override
            public void println(@Nullable Object value) {
                println(String.valueOf(value));
            }
        });
    }

    /** For commands whose result is on standard output. Call it before any pipeline is loaded. */
    static void level(String level) {
        set("log.io.bactrian", level);
    }

    private static void set(String name, String value) {
        System.getProperties().putIfAbsent(PREFIX + name, value);
    }
}
