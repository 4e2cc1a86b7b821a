// One entity: why it stands still, the rows behind that, its strategy, and the commands.
import { action } from "./actions.js";
import { call, get, path, query, unless } from "./api.js";
import { comparison } from "./comparison.js";
import { h } from "./dom.js";
import { fetchRecord } from "./exception.js";
import { entityLink } from "./overview.js";
import { count, heading, notice, number, refresh, stat, words } from "./parts.js";
import { phaseNotice, snapshotText, stateBadge, verifiedText } from "./status.js";
import { lastAddress } from "./visits.js";

const ONCE = {
  SKIP: "Wherever one collides, the target's row stays and the incoming one is recorded. The others are written.",
  UPSERT: "Wherever one collides, it overwrites the target's row, also where that row is not shown here.",
  DISCARD: "Each one that is refused is recorded and dropped. The others are written.",
};
const STRATEGIES = {
  UPSERT: "Overwrite the target's row with the incoming one. Columns that only the target has keep their values.",
  SKIP: "Keep the target's row, record the incoming one and raise a warning. The rest of the transaction is written.",
  FAIL: "Write nothing of this entity's part of the transaction, and stop it until someone decides. Other entities go on.",
};

/** The strategy that is ticked but not saved yet. */
let unsaved = null;
addEventListener("hashchange", () => (unsaved = null));

export async function entity({ segments: [pipelineName, name] }) {
  const address = path`/pipelines/${pipelineName}/entities/${name}`;
  const [pipeline, entity] = await Promise.all([get(path`/pipelines/${pipelineName}`), get(address)]);
  const stop = entity.state === "STOPPED" ? await stopOf(pipelineName, address, entity).catch(unless([409, 503], null)) : null;
  return [
    h("p.crumbs", h("a", { href: lastAddress("") || "#/" }, "Pipelines"), " / ", pipelineName),
    heading(entity.name, stateBadge(pipeline, entity), h("small", "to table ", h("code", entity.table)), commands(address, entity)),
    h(
      "div",
      phaseNotice(pipeline),
      entity.state === "HELD" && notice("warn", entity.error, " See ", entityLink(pipelineName, entity.heldFor), "."),
      entity.state === "PAUSED" && notice("info", entity.error ?? "Its changes go to the backlog until it is resumed."),
      entity.warning && notice("warn", entity.warning),
      entity.state === "STOPPED" && whyItStopped(address, entity, stop),
    ),
    entity.entityType.insertConflictStrategy && settings(address, entity),
    h(
      "section.card",
      h("div.card-head", h("h2", "Counts"), h("a.end", { href: "#/exceptions" + query({ pipeline: pipelineName, entity: name }) }, "Its exceptions")),
      h(
        "dl.stats.wide",
        stat("Backlog", number(entity.backlog), entity.backlog ? "warn" : ""),
        Object.entries(entity.counts).map(([count, value]) => stat(words(count), number(value))),
        entity.nulledDates > 0 && stat("Dates made NULL", number(entity.nulledDates)),
      ),
    ),
    h("section.card", h("dl.facts", h("dt", "Snapshot"), h("dd", snapshotText(entity.snapshot)), h("dt", "Last verified"), h("dd", { id: "verified" }, verifiedText(entity)))),
  ];
}

/** Counting a transaction's changes reads them all, so it is done once for each stop. */
let known = {};

async function stopOf(pipeline, address, { blockingRecord, error }) {
  const identity = `${address} ${blockingRecord} ${error}`;
  if (known.identity === identity) return known;
  const stop = await get(`${address}/stop`);
  const record = blockingRecord && (await fetchRecord(pipeline, blockingRecord).catch(unless([404], null)));
  return stop.record === blockingRecord ? (known = { ...stop, record, identity }) : null;
}

function commands(address, entity) {
  const post = (command, body) => call("POST", `${address}/${command}`, body);
  const flows = ["RUNNING", "HELD"].includes(entity.state);
  const state = entity.state.toLowerCase();
  const pause = async () => {
    const now = await post("pause");
    return now.state === "PAUSED" ? `${entity.name} is paused.` : ["warn", `Nothing has changed: it is ${now.state.toLowerCase()}.`];
  };
  const remove = h("input", { id: "delete", type: "checkbox" });
  const reload = async () => {
    await post("reload", { delete: remove.checked });
    return "A new snapshot is being taken. A notification will mark its end.";
  };
  const verify = async () => {
    await post("verify");
    return "It is being compared with the source.";
  };
  // Pause and Resume each keep their place, so that a second click cannot undo the first.
  return h(
    "div.actions.end",
    action("Verify", verify, { off: entity.verifying && "A verify is under way." }),
    action("Reload", reload, {
      off: !entity.snapshot.done && "Its snapshot is not complete yet.",
      question: [
        entity.keyless
          ? h("strong", `${entity.name} has no key, so the table ${entity.table} is emptied and filled anew. Rows that only the target has are lost.`)
          : `A new snapshot of ${entity.name} overwrites the target's rows. Those that were kept by a skip or an undo stay as they are.`,
        !flows && `It is ${state}, and this resumes it${entity.backlog ? `: the ${count(entity.backlog, "change")} in its backlog will be written` : ""}.`,
        !entity.keyless && h("label", remove, " Also remove the rows that the source lacks. Each is recorded, and can be restored."),
      ],
    }),
    action("Pause", pause, { off: !flows && `It is ${state} already.` }),
    action("Resume", () => resume(address, entity), { off: flows && `It is ${state}, so there is nothing to resume.`, primary: true }),
  );
}

/** Acts only on the stop that the page showed, and watches for a moment to tell what came of it. */
async function resume(address, seen, once) {
  // A stop without a record, and a pause, can only be recognized by how they look.
  let now = seen.blockingRecord ? seen : await get(address);
  if (now.state !== seen.state || now.error !== seen.error) return ["bad", "The entity has changed meanwhile, so nothing was resumed. Look at it again."];
  now = await call("POST", `${address}/resume`, { once, record: seen.blockingRecord });
  for (let looks = 0; looks < 10 && now.state === "RUNNING" && now.backlog > 0; looks++) {
    await new Promise((resolve) => setTimeout(resolve, 300));
    now = await get(address);
  }
  if (now.state === "STOPPED") {
    return now.error === seen.error ? ["bad", "It stopped again, for the same cause."] : ["warn", "It was resumed, and has stopped for another cause."];
  }
  return now.backlog > 0 ? ["info", `Resumed, with ${count(now.backlog, "change")} still to write.`] : "Resumed, and its backlog is written.";
}

function whyItStopped(address, entity, stop) {
  const size = stop && `${count(stop.changes, "change")} of ${entity.name}`;
  const once = (how) =>
    action(`${words(how)} once`, () => resume(address, entity, how), {
      question: [`The blocking transaction holds ${size}${stop.record ? `, and stopped at ${stop.record.keyText}` : ""}.`, ONCE[how]],
    });
  return h(
    "section.card",
    h("div.card-head", h("h2", "Why it stopped")),
    notice("bad", entity.error),
    stop?.record && comparison(stop.record),
    stop?.once.length > 0 && h("div.actions.foot", h("small", `Resume, and for the blocking transaction alone, which holds ${size}:`), stop.once.map(once)),
  );
}

function settings(address, entity) {
  const current = entity.entityType.insertConflictStrategy;
  const chosen = unsaved ?? current;
  const send = async (done, ...request) => {
    await call(...request);
    unsaved = null;
    return done;
  };
  const choice = ([value, meaning]) => {
    const onchange = () => {
      unsaved = value;
      refresh();
    };
    const radio = h("input", { id: `choose-${value}`, type: "radio", name: "strategy", value, checked: value === chosen, onchange });
    return h("label.choice", radio, h("span", h("strong", value), value === current && h("small", " in force"), h("p", meaning)));
  };
  const body = () => ({ entityType: { type: "Target", insertConflictStrategy: unsaved ?? current } });
  return h(
    "section.card",
    h("div.card-head", h("h2", { id: "strategy" }, "On duplicate key")),
    h("div.choices", { role: "radiogroup", "aria-labelledby": "strategy" }, Object.entries(STRATEGIES).map(choice)),
    h(
      "div.actions.foot",
      h("small", entity.strategyIsLive ? "This was set live. It outlasts restarts and overrides the route." : "This is what the route says."),
      entity.strategyIsLive && action("Follow the route", () => send("The route's strategy applies again.", "DELETE", `${address}/settings`)),
      chosen !== current && action("Save", () => send("Saved. The next write uses it.", "PUT", address, body()), { primary: true }),
    ),
  );
}
