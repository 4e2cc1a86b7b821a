package io.bactrian.app.internal.cli;

import io.bactrian.app.internal.Json;
import io.bactrian.app.internal.TextTable;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.CatalogEntry;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "catalog", description = "Says on which targets the strategy can take effect, and why.")
final class CatalogCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TARGET", arity = "0..1", description = "One target's id or name, such as postgresql.")
    private @Nullable String target;

    @Option(names = "--json", description = "Prints a JSON array.")
    private boolean json;

    @Override
    public Integer call() {
        Catalog catalog = Catalog.load();
        List<CatalogEntry> entries = target == null ? catalog.entries() : List.of(catalog.entry(target));
        if (json) {
            System.out.println(Json.write(entries));
        } else if (target == null) {
            TextTable table = new TextTable("ID", "NAME", "SUPPORT", "TRANSACTIONS", "EVIDENCE");
            entries.forEach(entry -> table.row(
                    entry.id(), entry.name(), entry.support(), entry.transactions() ? "yes" : "no", entry.evidence()));
            table.print(System.out, "");
            System.out.println("\n'bactrian catalog ID' gives the reason.");
        } else {
            describe(entries.get(0));
        }
        return 0;
    }

    private static void describe(CatalogEntry entry) {
        TextTable table = new TextTable("Target", entry.name() + " (" + entry.id() + ")");
        table.row("Support", entry.support());
        table.row("Reason", entry.reason());
        table.row("Transactions", entry.transactions() ? "yes" : "no");
        table.row("Camel scheme", entry.camelScheme().isEmpty() ? "none" : entry.camelScheme());
        table.row("Bulk loader", entry.bulkLoader().isEmpty() ? "none" : entry.bulkLoader());
        table.row("Evidence", entry.evidence());
        table.print(System.out, "");
    }
}
