package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @TempDir
    Path folder;

    @Test
    void showsEachStrategyAndAResumeAndLeavesNothing() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        try (Jvm demo = new Jvm(folder, "-Djava.io.tmpdir=" + temporary, "demo")) {
            Outcome outcome = demo.end().exits(0);

            assertThat(outcome.out().replaceAll(" +", " "))
                    .containsSubsequence(
                            "UPSERT: RUNNING",
                            "(2, Saddle, 120.00) (2, Saddle, 99.00) (2, Saddle, 120.00)",
                            "SKIP: RUNNING",
                            "(2, Boris, Khiva) (2, Bao, Kashgar) (2, Bao, Kashgar)",
                            "FAIL: STOPPED",
                            "(1, Amina, 24.50) - -",
                            "1 duplicate row(s) skipped",
                            "4 payments wait",
                            "FAIL: RUNNING",
                            "(4, Dara, 62.50) - (4, Dara, 62.50)");
            assertThat(outcome.err()).isEmpty();
            assertThat(temporary).isEmptyDirectory();
        }
    }

    @Test
    void servesWithAStoppedEntityUntilItIsEnded() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        try (Jvm demo = new Jvm(folder, "-Djava.io.tmpdir=" + temporary, "demo", "--serve", "--port", "0")) {
            new Rest(demo.url(), "shop").expectState("payments", "STOPPED");

            assertThat(demo.terminate().out()).endsWith("Stopped.\n");

            assertThat(temporary).isEmptyDirectory();
        }
    }
}
