package io.bactrian.app.internal.jars;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The JDBC drivers of the catalog's targets that the command line does not carry. */
public final class Drivers {
    private record Driver(String url, String classes, String coordinates) {
        Artifact artifact() {
            return Artifact.parse(coordinates).orElseThrow();
        }
    }

    private static final List<Driver> ALL = List.of(
            new Driver("jdbc:as400", "com.ibm.as400.", "net.sf.jt400:jt400:21.0.6"),
            new Driver("jdbc:db2", "com.ibm.db2.", "com.ibm.db2:jcc:11.5.9.0"),
            new Driver("jdbc:ignite", "org.apache.ignite.", "org.apache.ignite:ignite-core:2.17.0"),
            new Driver("jdbc:informix-sqli", "com.informix.", "com.ibm.informix:jdbc:4.50.13"),
            new Driver("jdbc:jtds", "net.sourceforge.jtds.", "net.sourceforge.jtds:jtds:1.3.1"),
            new Driver("jdbc:oracle", "oracle.jdbc.", "com.oracle.database.jdbc:ojdbc11:23.26.0.0.0"),
            new Driver("jdbc:redshift", "com.amazon.redshift.", "com.amazon.redshift:redshift-jdbc42:2.2.1"),
            new Driver("jdbc:sap", "com.sap.db.", "com.sap.cloud.db.jdbc:ngdbc:2.26.11"),
            new Driver("jdbc:singlestore", "com.singlestore.", "com.singlestore:singlestore-jdbc-client:1.2.9"),
            new Driver("jdbc:snowflake", "net.snowflake.", "net.snowflake:snowflake-jdbc:3.28.0"),
            new Driver("jdbc:sqlserver", "com.microsoft.sqlserver.", "com.microsoft.sqlserver:mssql-jdbc:13.2.1.jre11"),
            new Driver("jdbc:vertica", "com.vertica.", "com.vertica.jdbc:vertica-jdbc:24.4.0-0"),
            new Driver("jdbc:yugabytedb", "com.yugabyte.", "com.yugabyte:jdbc-yugabytedb:42.7.3-yb-4"));

    private Drivers() {}

    /** By a whole URL, or by its beginning, such as {@code jdbc:oracle}. */
    public static Optional<Artifact> forUrl(String url) {
        String whole = url.strip().toLowerCase(Locale.ROOT) + ":";
        return ALL.stream()
                .filter(driver -> whole.startsWith(driver.url() + ":"))
                .findFirst()
                .map(Driver::artifact);
    }

    /** By the name of a driver's or a data source's class. */
    public static Optional<Artifact> forClass(String name) {
        return ALL.stream()
                .filter(driver -> name.startsWith(driver.classes()))
                .findFirst()
                .map(Driver::artifact);
    }

    static List<String> urls() {
        return ALL.stream().map(Driver::url).toList();
    }
}
