// The records of changes that were not simply applied, and one of them with both its rows.
import { call, get, path, query } from "./api.js";
import { h } from "./dom.js";
import { entityLink } from "./overview.js";
import { action, badge, empty, filter, heading, pager, table, time, words } from "./parts.js";

const PAGE = 50;
const RESOLUTIONS = ["STOPPED", "SKIPPED", "OVERWRITTEN", "DISCARDED", "APPLIED", "UNDONE", "DISMISSED"];
const KINDS = {
  insert_exists: "Duplicate key",
  update_exists: "New key is taken",
  update_missing: "No row to update",
  delete_missing: "No row to delete",
  error: "Refused",
};
const ACTIONS = {
  apply: { question: "The incoming change is written to the target after all.", done: "The incoming change is applied.", primary: true },
  undo: { question: "The row that was overwritten is restored in the target.", done: "The row is restored.", primary: true },
  dismiss: { question: "The record is closed for good, and the target's row stays as it is.", done: "The record is closed." },
};

export async function exceptions({ pipelines, parameters }) {
  if (!pipelines.length) return [heading("Exceptions"), empty("There is no pipeline.")];
  const { pipeline = pipelines[0].name, entity, resolution, before } = parameters;
  const [entities, records] = await Promise.all([
    get(path`/pipelines/${pipeline}/entities`),
    get(path`/pipelines/${pipeline}/exceptions` + query({ entity, resolution, before, limit: PAGE })),
  ]);
  const row = (record) =>
    h(
      "tr",
      h("td", time(record.occurredAt)),
      h("td", entityLink(pipeline, record.entity)),
      h("td", h("code", record.keyText)),
      h("td", KINDS[record.kind]),
      h("td", badge(record.resolution)),
      h("td", h("a", { href: path`#/exception/${pipeline}/${record.id}` }, "Compare rows")),
    );
  return [
    heading(
      "Exceptions",
      h(
        "div.actions.end",
        filter("Pipeline", "pipeline", pipelines.map(({ name }) => [name, name]), { pipeline, resolution }),
        filter("Entity", "entity", [["", "All"], ...entities.map(({ name }) => [name, name])], parameters),
        filter("Resolution", "resolution", [["", "All"], ...RESOLUTIONS.map((name) => [name, words(name)])], parameters),
      ),
    ),
    h("section.card", records.length ? table(["Time", "Entity", "Key", "Kind", "Resolution", "Rows"], records.map(row)) : empty("No exception matches.")),
    pager(records, PAGE, parameters),
  ];
}

export async function exception({ segments: [pipeline, id] }) {
  const address = path`/pipelines/${pipeline}/exceptions/${id}`;
  const record = await get(address);
  const facts = {
    Entity: entityLink(pipeline, record.entity),
    Time: time(record.occurredAt),
    "Target's words": record.error,
    Statement: h("code", record.statement),
    Transaction: record.transactionId,
    "Source position": record.sourcePosition,
  };
  return [
    h("p.crumbs", h("a", { href: "#/exceptions" + query({ pipeline }) }, "Exceptions"), " / ", pipeline),
    heading(
      `${KINDS[record.kind]}: ${record.keyText}`,
      badge(record.resolution),
      h("div.actions.end", record.actions.map((name) => action(words(name), () => call("POST", `${address}/${name}`), ACTIONS[name]))),
    ),
    h("section.card", comparison(record)),
    h("section.card", h("dl.facts", Object.entries(facts).map(([name, value]) => [h("dt", name), h("dd", value)]))),
  ];
}

/** Values come as text, since JavaScript's numbers would round them. */
export function comparison(record) {
  const cell = (row, name, text) =>
    h("td.value", !row || !Object.hasOwn(row, name) ? h("small", "—") : text === null ? h("em", "NULL") : h("code", text));
  const row = ({ name, incoming, existing, differs }) =>
    h(
      differs ? "tr.differs" : "tr",
      h("th", { scope: "row" }, name, Object.hasOwn(record.key, name) && h("small", " key"), differs && h("span.badge.warn", "differs")),
      cell(record.incomingRow, name, incoming),
      cell(record.existingRow, name, existing),
    );
  return record.columns.length
    ? h("div.comparison", table(["Column", "Incoming row", "Existing row, as it was then"], record.columns.map(row)))
    : empty("This change has no row.");
}
