// Where the strategy can take effect.
import { get } from "./api.js";
import { h } from "./dom.js";
import { badge, empty, filter, finder, heading, isFound, table, words } from "./parts.js";

const SUPPORT = {
  SUPPORTED: "The target refuses a duplicate key, so the strategy applies to every table that has a primary key or a unique index.",
  PER_OBJECT: "It depends on the table or collection: only some kinds of them refuse a duplicate. The entry says which, and bactrian check tells for yours.",
  NOT_APPLICABLE: "The target never refuses a duplicate, so there is nothing to decide.",
};

let entries;

export async function catalog({ parameters }) {
  entries ??= (await get("/catalog")).sort((a, b) => a.name.localeCompare(b.name));
  const classes = Object.keys(SUPPORT);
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
  const shown = entries.filter((entry) => (!parameters.support || entry.support === parameters.support) && isFound(entry.name, parameters));
  return [
    heading("Catalog", h("div.actions.end", finder("Find a target", parameters), filter("Strategy", "support", [["", "All"], ...classes.map((name) => [name, words(name)])], parameters))),
    h("p.lead", "The targets on which ", h("code", "insertConflictStrategy"), " can take effect. It decides what a duplicate key means (UPSERT, SKIP or FAIL), and an entity's page calls it “On duplicate key”."),
    h("section.card", h("dl.facts", classes.map((name) => [h("dt", badge(name)), h("dd", SUPPORT[name])]))),
    h("section.card", shown.length ? table(["Target", "Strategy", "Why", "Transactions", "Bulk loader", "Evidence"], shown.map(row)) : empty("No target matches.")),
  ];
}
