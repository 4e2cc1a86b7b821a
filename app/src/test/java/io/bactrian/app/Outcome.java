package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.app.internal.cli.Cli;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** What a command did. */
public record Outcome(int code, String out, String err) {
    /** Runs a command in this JVM, which is quicker than in one of its own. */
    public static Outcome of(String... arguments) {
        PrintStream oldOut = System.out;
        PrintStream oldErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        System.setOut(new PrintStream(out, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
        try {
            int code = Cli.execute(arguments);
            return new Outcome(code, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
        } finally {
            System.setOut(oldOut);
            System.setErr(oldErr);
        }
    }

    public Outcome exits(int wanted) {
        assertThat(code).as("%s%s", out, err).isEqualTo(wanted);
        return this;
    }
}
