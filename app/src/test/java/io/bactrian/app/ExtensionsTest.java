package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.app.internal.jars.Extensions;
import java.io.File;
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
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bactrian:jdbc:warehouse | bactrian:ftp:SERVER/out?passiveMode=true      | org.apache.camel:camel-ftp:4.
            bactrian:jdbc:warehouse | bactrian:cql:SERVER/shop                      | org.apache.camel:camel-cassandraql:4.
            bactrian:jdbc:warehouse | bactrian:jdbc:warehouse?notifyUri=smtp:SERVER | org.apache.camel:camel-mail:4.
            debezium-postgres       | debezium-oracle                               | org.apache.camel:camel-debezium-oracle:4.
            debezium-postgres       | debezium-db2                                  | ' com.ibm.db2:jcc:11.'
            'log: step'             | 'to: sftp:SERVER/in'                          | org.apache.camel:camel-ftp:4.
            'log: step'             | 'marshal: {csv: {}}'                          | org.apache.camel:camel-csv:4.
            'log: step'             | 'setBody: {groovy: body}'                     | org.apache.camel:camel-groovy:4.
            jdbc:postgresql         | jdbc:sqlserver                                | com.microsoft.sqlserver:mssql-jdbc:13.
            com.zaxxer.hikari       | com.ibm.db2.jcc                               | com.ibm.db2:jcc:11.
            """)
    void theArtifactAndTheFolderAreNamed(String carried, String absent, String artifact) {
        try (Shop shop = new Shop(folder)) {
            String server = shop.target.host() + ":" + shop.target.port();
            String yaml = (shop.yaml() + "        - log: step\n").replace(carried, absent.replace("SERVER", server));

            assertThat(Outcome.of("check", shop.file("route.yaml", yaml))
                            .exits(2)
                            .err())
                    .contains("bactrian add ", artifact, Extensions.folder().toString())
                    .doesNotContain(shop.source.password());
        }
    }

    @Test
    void addTakesNamesOrCoordinatesAndAnswersATypo() {
        assertThat(Extensions.named("camel-aws2-s3").toString()).startsWith("[org.apache.camel:camel-aws2-s3:4.");
        assertThat(Extensions.named("jdbc:Oracle:thin").toString()).contains("ojdbc11");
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
