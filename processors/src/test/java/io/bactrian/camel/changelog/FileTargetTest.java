package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileTargetTest extends ChangeLogContract {
    @TempDir
    Path folder;

    @Override
    String endpoint() {
        return "bactrian:file:" + folder.resolve("out") + "?autoCreate=true";
    }

    @Override
    List<String> log(String entity) throws IOException {
        return lines(folder.resolve("out").resolve(entity));
    }

    @Override
    boolean replaces() {
        return true;
    }

    /** The lines of a folder's files, in the order of their names. */
    static List<String> lines(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    @Test
    void aLargeTransactionIsOneFileAndNoNameLeavesTheFolder() throws IOException {
        databases("create table \"../${x}\" (id int primary key)", "create table big (id int primary key, body text)");
        route(
                sourceUri(""),
                route -> route.to(endpoint() + "&includeSchemas=true&table=RAW(cdc/${table})&stateStore=file:"
                        + folder.resolve("state")));
        expectPhase(Phase.STREAMING);
        source.execute(
                "insert into big select n, repeat('x', 100000) from generate_series(1, 200) n",
                "insert into \"../${x}\" values (1)");

        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(log("cdc/~2e./~24~7bx~7d")).hasSize(1));
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(log("cdc/big").size()).isEqualTo(200));
        assertThat(json(log("cdc/big").get(199)).at("/payload/after/id").asInt())
                .isEqualTo(200);
        assertThat(folder.resolve("out/cdc/big").toFile().list())
                .singleElement()
                .asString()
                .matches("\\w+-\\d{12}-0{10}\\.public\\.big\\.jsonl");
    }

    @Test
    void optionsThatWouldSpoilAReplayAreRefused() {
        databases();
        assertThat(refusal(() -> startLog("&fileExist=Append"))).contains("fileExist", "replay");
    }
}
