// One entity: why it stands still, the rows behind that, its strategy, and the commands.
import { call, get, path, query } from "./api.js";
import { h } from "./dom.js";
import { comparison } from "./exceptions.js";
import { entityLink, snapshotText } from "./overview.js";
import { action, badge, heading, notice, number, refresh, stat, words } from "./parts.js";

const STRATEGIES = {
  UPSERT: "Overwrite the target's row with the incoming one. Columns that only the target has keep their values.",
  SKIP: "Keep the target's row, record the incoming one and raise a warning. The rest of the transaction is written.",
  FAIL: "Write nothing of this entity's part of the transaction, and stop it until someone decides. Other entities go on.",
};

/** The strategy that is ticked but not saved yet. */
let unsaved = null;
addEventListener("hashchange", () => (unsaved = null));

export async function entity({ segments: [pipeline, name] }) {
  const address = path`/pipelines/${pipeline}/entities/${name}`;
  const entity = await get(address);
  const blocking = entity.state === "STOPPED" ? await blockingRecord(pipeline, entity) : null;
  return [
    h("p.crumbs", h("a", { href: "#/" }, "Pipelines"), " / ", pipeline),
    heading(entity.name, badge(entity.state), h("small", "to table ", h("code", entity.table)), commands(address, entity)),
    entity.state === "STOPPED" && stop(address, entity, blocking),
    entity.state === "HELD" && notice("warn", entity.error, " See ", entityLink(pipeline, entity.heldFor), "."),
    entity.state === "PAUSED" && notice("info", "Its changes go to the backlog until it is resumed."),
    entity.entityType.insertConflictStrategy && settings(address, entity),
    h(
      "section.card",
      h("div.card-head", h("h2", "Counts"), h("a.end", { href: "#/exceptions" + query({ pipeline, entity: name }) }, "Its exceptions")),
      h(
        "dl.stats.wide",
        stat("Backlog", number(entity.backlog), entity.backlog ? "warn" : ""),
        Object.entries(entity.counts).map(([count, value]) => stat(words(count), number(value))),
        stat("Snapshot", h("small", snapshotText(entity.snapshot))),
      ),
    ),
  ];
}

/** The newest stop is the present one only if the entity's error repeats its cause: a stop need not be about a row. */
async function blockingRecord(pipeline, entity) {
  const list = path`/pipelines/${pipeline}/exceptions`;
  try {
    const [newest] = await get(list + query({ entity: entity.name, resolution: "STOPPED", limit: 1 }));
    return newest && entity.error.includes(newest.error.replace(/\.$/, "")) ? await get(`${list}/${newest.id}`) : null;
  } catch (refusal) {
    if (refusal.status === 503) return null;
    throw refusal;
  }
}

function commands(address, entity) {
  const post = (command) => () => call("POST", `${address}/${command}`);
  return h(
    "div.actions.end",
    action("Reload", post("reload"), {
      question: `A new snapshot of ${entity.name} overwrites the target's rows, in place of the backlog. Keys that were skipped stay as they are.`,
      done: "A new snapshot is being taken.",
    }),
    ["RUNNING", "HELD"].includes(entity.state)
      ? action("Pause", post("pause"), { done: `${entity.name} is paused.` })
      : action("Resume", post("resume"), { done: "Resumed. It stops again if the cause remains.", primary: true }),
  );
}

function stop(address, entity, record) {
  const once = (label, how, question) =>
    action(label, () => call("POST", `${address}/resume`, { once: how }), { question, done: `Resumed, with ${how} for that transaction.` });
  return h(
    "section.card",
    h("div.card-head", h("h2", "Why it stopped")),
    notice("bad", entity.error),
    record && comparison(record),
    record &&
      h(
        "div.actions.foot",
        h("small", "Resume, and for the blocking transaction alone:"),
        record.kind !== "error" && [
          once("Skip once", "SKIP"),
          once("Upsert once", "UPSERT", "The incoming rows of the blocking transaction take the place of the target's."),
        ],
        once("Discard once", "DISCARD", "Each row of the blocking transaction that is refused will be recorded and dropped."),
      ),
  );
}

function settings(address, entity) {
  const current = entity.entityType.insertConflictStrategy;
  const chosen = unsaved ?? current;
  const send = async (...request) => {
    await call(...request);
    unsaved = null;
  };
  const choice = ([value, meaning]) => {
    const onchange = () => {
      unsaved = value;
      refresh();
    };
    const radio = h("input", { type: "radio", name: "strategy", value, checked: value === chosen, onchange });
    return h("label.choice", radio, h("span", h("strong", value), value === current && h("small", " in force"), h("p", meaning)));
  };
  const body = () => ({ entityType: { type: "Target", insertConflictStrategy: unsaved ?? current } });
  return h(
    "section.card",
    h("div.card-head", h("h2", { id: "strategy" }, "On duplicate key")),
    entity.warning && notice("warn", entity.warning),
    h("div.choices", { role: "radiogroup", "aria-labelledby": "strategy" }, Object.entries(STRATEGIES).map(choice)),
    h(
      "div.actions.foot",
      h("small", entity.strategyIsLive ? "This was set live. It outlasts restarts and overrides the route." : "This is what the route says."),
      entity.strategyIsLive && action("Follow the route", () => send("DELETE", `${address}/settings`), { done: "The route's strategy applies again." }),
      chosen !== current && action("Save", () => send("PUT", address, body()), { done: "Saved. The next write uses it.", primary: true }),
    ),
  );
}
