package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.app.internal.jars.Extensions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a route needs and the command line lacks. {@link DistributionIT} fetches one for real. */
class ExtensionsTest {
    private static final String ROUTE = """
            - beans:
                - name: w
                  type: com.zaxxer.hikari.HikariDataSource
                  properties: {jdbcUrl: "jdbc:postgresql://127.0.0.1/db"}
            - route:
                id: shop
                from:
                  uri: bactrian:debezium-postgres:shop
                  parameters: {databaseHostname: 127.0.0.1, databaseUser: u, databasePassword: hush-hush, databaseDbname: db}
                  steps:
                    - log: step
                    - to: bactrian:jdbc:w
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bactrian:jdbc:w    | bactrian:aws2-s3:bucket?region=eu-west-1 | org.apache.camel:camel-aws2-s3:4.
            bactrian:jdbc:w    | bactrian:cql:127.0.0.1/shop              | org.apache.camel:camel-cassandraql:4.
            bactrian:jdbc:w    | bactrian:jdbc:w?notifyUri=smtp:127.0.0.1 | org.apache.camel:camel-mail:4.
            debezium-postgres  | debezium-oracle                          | ' com.oracle.database.jdbc:ojdbc11:23.'
            'log: step'        | 'to: sftp:127.0.0.1/in'                  | org.apache.camel:camel-ftp:4.
            'log: step'        | 'marshal: {csv: {}}'                     | org.apache.camel:camel-csv:4.
            'log: step'        | 'setBody: {groovy: body}'                | org.apache.camel:camel-groovy:4.
            jdbc:postgresql    | jdbc:sqlserver                           | com.microsoft.sqlserver:mssql-jdbc:13.
            com.zaxxer.hikari  | com.ibm.db2.jcc                          | com.ibm.db2:jcc:11.
            """)
    void theArtifactAndTheFolderAreNamed(String carried, String absent, String artifact) throws IOException {
        Path file = Files.writeString(folder.resolve("route.yaml"), ROUTE.replace(carried, absent));

        assertThat(Outcome.of("remove", file.toString()).exits(2).err())
                .contains("bactrian add ", artifact, Extensions.folder().toString())
                .doesNotContain("hush");
    }

    @Test
    void addTakesNamesOrCoordinatesAndAnswersATypo() {
        assertThat(Extensions.named("camel-aws2-s3").toString()).startsWith("[org.apache.camel:camel-aws2-s3:4.");
        assertThat(Extensions.named("jdbc:Oracle:thin").toString()).contains("ojdbc11");
        assertThat(Extensions.named("debezium-oracle").toString()).contains("camel-debezium-oracle:4.", "ojdbc11");
        assertThat(Extensions.named("org.example:beans:1.0")).hasToString("[org.example:beans:1.0]");
        assertThat(Outcome.of("add", "aws-s3").exits(2).err()).contains("Did you mean aws2-s3?");
        assertThat(Outcome.of("add", "a:b:<1>").exits(2).err()).contains("GROUP:ARTIFACT:VERSION");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFetchThatFailsSaysWhyAndAddsNothing() throws Exception {
        Path maven = Files.writeString(
                folder.resolve("mvn"), "#!/bin/sh\necho '[ERROR] Could not find artifact -> [Help 1]'; exit 1");
        assertThat(maven.toFile().setExecutable(true)).isTrue();
        Map<String, String> environment =
                Map.of("PATH", folder + File.pathSeparator + System.getenv("PATH"), "BACTRIAN_EXT", "more");
        try (Jvm add = new Jvm(folder, environment, "add", "csv")) {
            assertThat(add.end().exits(1).err()).contains("Maven says: Could not find artifact\n", "Nothing was added");
            assertThat(folder.resolve("more")).isEmptyDirectory();
        }
    }
}
