// Where the strategy can take effect.
import { get } from "./api.js";
import { h } from "./dom.js";
import { badge, filter, heading, table, words } from "./parts.js";

let entries;

export async function catalog({ parameters }) {
  entries ??= (await get("/catalog")).sort((a, b) => a.name.localeCompare(b.name));
  const classes = ["SUPPORTED", "PER_OBJECT", "NOT_APPLICABLE"];
  const row = (entry) =>
    h(
      "tr",
      h("th", { scope: "row" }, entry.name),
      h("td", badge(entry.support)),
      h("td.prose", entry.reason),
      h("td", entry.transactions ? "Yes" : "No"),
      h("td", entry.bulkLoader || h("small", "—")),
      h("td", words(entry.evidence)),
    );
  const shown = entries.filter((entry) => !parameters.support || entry.support === parameters.support);
  return [
    heading("Catalog", h("div.actions.end", filter("Strategy", "support", [["", "All"], ...classes.map((name) => [name, words(name)])], parameters))),
    h("section.card", table(["Target", "Strategy", "Why", "Transactions", "Bulk loader", "Evidence"], shown.map(row))),
  ];
}
