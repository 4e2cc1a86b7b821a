package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitTest {
    private static final String SOURCE = "jdbc:postgresql://127.0.0.1/shop?user=cdc";
    private static final String TARGET = "jdbc:postgresql://127.0.0.1/copy";

    @TempDir
    Path folder;

    private Outcome init(String from, String to) {
        return Outcome.of("init", folder.resolve("My shop.yaml").toString(), "--from", from, "--to", to);
    }

    private String route() throws IOException {
        return Files.readString(folder.resolve("My shop.yaml"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db:6432/a%20b?user=cdc&password=hunter2&sslmode=require | databaseDbname: "a b"   | "jdbc:postgresql://db:6432/a%20b?sslmode=require"
            postgres://cdc:hunter2@db/shop?sslpassword=hunter2                        | databasePort: 5432      | sslpassword={{env:TARGET_SSLPASSWORD}}
            jdbc:mariadb://db/a.b?user=cdc&password=hunter2;x&sslMode=verify-full     | "verify_identity"       | "jdbc:mariadb://db/a.b?sslMode=verify-full"
            mysql://cdc:hunter2@x@db:3307/shop                                        | databasePort: 3307      | "jdbc:mysql://db:3307/shop"
            jdbc:sqlserver://db;databaseName=shop;user=cdc;password={a;hunter2}       | databaseNames: "shop"   | "jdbc:sqlserver://db;databaseName=shop"
            jdbc:sqlserver://db:1433;databaseName=shop;user=cdc;password=P@hunter2    | databaseNames: "shop"   | "jdbc:sqlserver://db:1433;databaseName=shop"
            jdbc:mysql://cdc:hunter2@db/shop?password2=hunter2                        | databasePort: 3306      | password2={{env:TARGET_PASSWORD2}}
            jdbc:oracle:thin:cdc/hunter2@//db:1522/shop                               | databaseDbname: "shop"  | "jdbc:oracle:thin:@//db:1522/shop"
            jdbc:db2://db:50001/shop:user=cdc;password=hunter2;                       | databaseDbname: "shop"  | "jdbc:db2://db:50001/shop"
            mongodb://cdc:hunter2@a,b/shop?replicaSet=rs&authSource=admin             | Authsource: "admin"     | connectionUriString: "RAW(mongodb://a,b/shop?replicaSet=rs&
            """)
    void aPasswordBecomesAVariable(String url, String ofSource, String ofTarget) throws IOException {
        Outcome said = init(url, url).exits(0);
        assertThat(said.out()).contains("SOURCE_PASSWORD", "TARGET_PASSWORD").doesNotContain("hunter2");
        assertThat(route())
                .contains(
                        ofSource,
                        ofTarget,
                        "\"cdc\"",
                        "{{env:SOURCE_PASSWORD}}",
                        "{{env:TARGET_PASSWORD}}",
                        "id: my-shop")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            db:5432/shop                                            | no JDBC or MongoDB URL
            jdbc:h2:mem:shop                                        | Cannot read changes from h2
            jdbc:postgresql://db?user=cdc                           | names no database
            jdbc:postgresql://db/shop?password=hunter2              | names no user
            jdbc:postgresql://a,b/shop?user=cdc                     | one host
            jdbc:postgresql://db/shop?user=cdc&password=a&hunter2   | Percent-encode
            postgres://cdc:a/hunter2@db/shop                        | Percent-encode
            jdbc:postgresql://db/{{x}}?user=cdc                     | placeholder
            """)
    void aBadUrlIsRefusedAndNothingIsWritten(String url, String words) {
        assertThat(init(url, TARGET).exits(2).err()).contains(words).doesNotContain("hunter2");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aMisplacedUrlIsQuotedWithoutItsPassword() {
        assertThat(Outcome.of("init", "a.yaml", "--from", SOURCE, "--to", TARGET, TARGET + "?password=hunter2")
                        .exits(2)
                        .err())
                .contains("Unmatched argument")
                .doesNotContain("hunter2");
    }

    @Test
    void itOverwritesNothingAndNamesASchemaThatDescribesBothEnds() throws IOException {
        assertThat(init(SOURCE + "&tcpKeepAlive=true", TARGET).exits(0).out()).contains("left out: tcpKeepAlive");
        String route = route();
        assertThat(route).doesNotContainIgnoringCase("password");
        assertThat(init(SOURCE, TARGET + "2").exits(2).err()).contains("overwrites nothing");
        assertThat(route()).isEqualTo(route);

        String schema = route.lines().findFirst().orElseThrow().replace("# yaml-language-server: $schema=", "");
        JsonNode ends = Rest.json(Files.readString(folder.resolve(schema))).get("definitions");
        assertThat(ends.at("/source/properties/slotName/description").asText()).isNotEmpty();
        assertThat(ends.at("/target/properties/insertConflictStrategy/anyOf/0/enum"))
                .hasToString("[\"UPSERT\",\"SKIP\",\"FAIL\"]");
        assertThat(ends.at("/target/patternProperties").fieldNames())
                .toIterable()
                .anyMatch(pattern -> "entity.public.t.insertConflictStrategy".matches(pattern))
                .noneMatch(pattern -> "entity.public.t.applyThreads".matches(pattern));
    }
}
