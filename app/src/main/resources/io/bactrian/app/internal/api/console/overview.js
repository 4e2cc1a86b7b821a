// Every pipeline with its entities, live.
import { get, path, unless } from "./api.js";
import { h } from "./dom.js";
import { badge, duration, empty, finder, heading, isFound, notice, number, stat, sum, table } from "./parts.js";
import { phaseNotice, snapshotText, stateBadge, timeLeft, verifiedText } from "./status.js";

const URGENCY = ["STOPPED", "HELD", "PAUSED", "RUNNING"];

export async function overview({ pipelines, parameters }) {
  const cards = await Promise.all(pipelines.map((pipeline) => card(pipeline, parameters)));
  return [
    heading("Pipelines", h("div.actions.end", finder("Find a table", parameters))),
    cards.length ? cards : empty("No route here begins with bactrian:, so there is no pipeline."),
  ];
}

export const entityLink = (pipeline, name) => h("a", { href: path`#/entity/${pipeline}/${name}` }, name);

async function card(pipeline, parameters) {
  const starting = unless([503], []);
  const [entities, rates] = await Promise.all([
    get(path`/pipelines/${pipeline.name}/entities`).catch(starting),
    get(path`/pipelines/${pipeline.name}/rate`).catch(starting),
  ]);
  const stopped = entities.filter((entity) => entity.state === "STOPPED");
  const backlog = sum(entities.map((entity) => entity.backlog));
  const recent = rates.slice(0, 5).map((rate) => rate.rowsPerSecond);
  const warned = entities.filter((entity) => entity.warning);
  entities.sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state) || !a.warning - !b.warning);
  const found = entities.filter((entity) => isFound(entity.name, parameters) || isFound(entity.table, parameters));
  return h(
    "section.card",
    h("div.card-head", h("h2", pipeline.name), badge(pipeline.phase)),
    phaseNotice(pipeline),
    stopped.slice(0, 3).map((entity) => notice("bad", h("strong", entityLink(pipeline.name, entity.name), " is stopped. "), entity.error)),
    warned.slice(0, 3).map((entity) => notice("warn", h("strong", entityLink(pipeline.name, entity.name), " has a warning. "), entity.warning)),
    h(
      "div.vitals",
      h(
        "dl.stats",
        stat("Lag", duration(pipeline.lagMillis)),
        stat("Rows a second", number(Math.round(sum(recent) / (recent.length || 1)))),
        stat("Backlog", number(backlog), backlog ? "warn" : ""),
        stat("Stopped", `${stopped.length} of ${entities.length}`, stopped.length ? "bad" : ""),
      ),
      plot(rates.map((rate) => rate.rowsPerSecond)),
    ),
    snapshotProgress(entities),
    found.length
      ? table(
          ["Entity", "State", "On duplicate key", "#Written", "#Overwritten", "#Skipped", "#Backlog", "Snapshot", "Last verified"],
          found.map((entity) => row(pipeline, entity)),
        )
      : empty(entities.length ? "No table has such a name." : "No entity yet."),
  );
}

function row(pipeline, entity) {
  const { inserted, updated, deleted, overwritten, skipped } = entity.counts;
  return h(
    "tr",
    h("th", { scope: "row" }, entityLink(pipeline.name, entity.name)),
    h("td", stateBadge(pipeline, entity), entity.heldFor && h("small", " for ", entity.heldFor)),
    h(
      "td",
      entity.entityType.insertConflictStrategy ? h("code", entity.entityType.insertConflictStrategy) : h("small", "does not apply"),
      entity.strategyIsLive && h("small", " set live"),
    ),
    [inserted + updated + deleted, overwritten, skipped, entity.backlog].map((count) => h(count ? "td.number" : "td.number.zero", number(count))),
    h("td", h("small", snapshotText(entity.snapshot))),
    h("td", h("small", verifiedText(entity))),
  );
}

/** Tables are copied one after another, so the rate of those under way tells how long all the rest will take. */
function snapshotProgress(entities) {
  const all = entities.map((entity) => entity.snapshot);
  const open = all.filter((snapshot) => !snapshot.done);
  const rest = ({ rows, estimatedRows }) => Math.max(0, estimatedRows - rows);
  const rows = sum((open.every((snapshot) => snapshot.reload) ? open : all).map((snapshot) => snapshot.rows));
  const left = sum(open.map(rest));
  const timed = open.find((snapshot) => snapshot.secondsLeft);
  const text =
    `Snapshot: ${all.length - open.length} of ${all.length} entities, ${number(rows)}${left ? ` of about ${number(rows + left)}` : ""} rows` +
    timeLeft(timed && (timed.secondsLeft * left) / rest(timed));
  return open.length > 0 && h("label.progress", text, h("progress", { value: left ? rows : null, max: rows + left }));
}

/** The rates come newest first, one a second. The plot spans from one to five minutes. */
function plot(rates) {
  const span = Math.max(60, Math.ceil(rates.length / 60) * 60);
  const peak = Math.max(0, ...rates);
  const points = rates.map((rate, age) => `${span - age},${(96 - (90 * rate) / (peak || 1)).toFixed(1)}`).join(" L");
  const caption = `Rows a second, last ${span / 60} min`;
  return h(
    "figure.plot",
    h("figcaption", h("span", caption), h("span", `peak ${number(peak)}`)),
    h(
      "svg",
      { viewBox: `0 0 ${span} 100`, preserveAspectRatio: "none", role: "img", "aria-label": caption },
      [6, 51, 96].map((y) => h("line", { x1: 0, x2: span, y1: y, y2: y })),
      rates.length > 1 && [h("path.area", { d: `M${span},96 L${points} V96 Z` }), h("path.curve", { d: `M${points}` })],
    ),
  );
}
