package io.bactrian.app;

import io.bactrian.app.internal.cli.Cli;
import io.bactrian.app.internal.cli.Logging;

/** What the {@code bactrian} script runs. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Logging.configure();
        System.exit(Cli.execute(arguments));
    }
}
