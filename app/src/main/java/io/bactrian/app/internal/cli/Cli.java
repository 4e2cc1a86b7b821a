package io.bactrian.app.internal.cli;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The commands, and the exit code that each outcome gets. */
@Command(
        name = "bactrian",
        description = "Replicates database changes, and decides per table what a duplicate key means.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Cli.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:fine", "1:findings or failure", "2:wrong usage or configuration"},
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            RunCommand.class,
            CheckCommand.class,
            RehearseCommand.class,
            VerifyCommand.class,
            CutoverCommand.class,
            CatalogCommand.class,
            StatusCommand.class,
            EntityCommand.Strategy.class,
            EntityCommand.Pause.class,
            EntityCommand.Resume.class,
            EntityCommand.Reload.class,
            ExceptionsCommand.class,
            RemoveCommand.class,
            AddCommand.class
        })
public final class Cli {
    static final int FAILURE = 1;
    static final int MISTAKE = 2;

    private Cli() {}

    public static int execute(String... arguments) {
        return new CommandLine(new Cli())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, unused) -> explain(mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure))
                .execute(arguments);
    }

    private static int explain(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        if (command.getParent() == null
                && command.getParseResult().originalArgs().isEmpty()) {
            command.usage(System.err);
            return MISTAKE;
        }
        System.err.println(Secrets.hide(String.valueOf(mistake.getMessage())));
        UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
        System.err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return MISTAKE;
    }

    private static int explain(Exception failure) {
        Optional<ConfigurationException> mistake = Causes.first(failure, ConfigurationException.class);
        if (mistake.isPresent()) {
            System.err.println(mistake.get().getMessage());
            return MISTAKE;
        } else if (failure instanceof ForbiddenException
                || failure instanceof OutageException
                || failure instanceof RefusalException) {
            System.err.println(failure.getMessage());
        } else {
            LoggerFactory.getLogger(Cli.class).error("The command failed", failure);
        }
        return FAILURE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Cli.class.getPackage().getImplementationVersion();
            return new String[] {"bactrian " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
