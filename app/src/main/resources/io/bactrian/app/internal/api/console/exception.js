// One exception record, with both its rows.
import { action } from "./actions.js";
import { call, get, path, query } from "./api.js";
import { comparison } from "./comparison.js";
import { h } from "./dom.js";
import { entityLink } from "./overview.js";
import { badge, heading, sum, time, words } from "./parts.js";
import { lastAddress } from "./visits.js";

export const KINDS = {
  insert_exists: "Duplicate key",
  update_exists: "New key is taken",
  update_missing: "No row to update",
  delete_missing: "No row to delete",
  stale_row: "Not in the source",
  error: "Refused",
};
const ACTIONS = {
  apply: { question: "The incoming change is written to the target after all.", done: "The incoming change is applied.", primary: true },
  undo: { question: "The row that was overwritten or removed is restored in the target.", done: "The row is restored.", primary: true },
  dismiss: { question: "The record is closed for good, and the target's row stays as it is.", done: "The record is closed." },
};

/** A large record is fetched twice a minute, and not with every refresh. */
let large = {};

export async function fetchRecord(pipeline, id) {
  const address = path`/pipelines/${pipeline}/exceptions/${id}`;
  if (large.address === address && Date.now() < large.until) return large.record;
  const record = await get(address);
  const size = sum(record.columns.map(({ incoming, existing }) => (incoming?.length ?? 0) + (existing?.length ?? 0)));
  large = size > 100_000 ? { address, record, until: Date.now() + 30_000 } : {};
  return record;
}

export async function exception({ segments: [pipeline, id] }) {
  const record = await fetchRecord(pipeline, id);
  const close = (name) => async () => {
    await call("POST", path`/pipelines/${pipeline}/exceptions/${id}/${name}`).finally(() => (large = {}));
    return ACTIONS[name].done;
  };
  const facts = {
    Entity: entityLink(pipeline, record.entity),
    Time: time(record.occurredAt),
    "Target's words": record.error,
    Statement: record.statement && h("code", record.statement),
    Transaction: record.transactionId,
    "Source position": record.sourcePosition,
    Record: record.id,
  };
  return [
    h("p.crumbs", h("a", { href: lastAddress("exceptions") ?? "#/exceptions" + query({ pipeline }) }, "Exceptions"), " / ", pipeline),
    heading(`${KINDS[record.kind]}: ${record.keyText}`, badge(record.resolution), h("div.actions.end", record.actions.map((name) => action(words(name), close(name), ACTIONS[name])))),
    h("section.card", comparison(record)),
    h("section.card", h("dl.facts", Object.entries(facts).map(([name, value]) => value && [h("dt", name), h("dd", value)]))),
  ];
}
