// Every pipeline with its entities, live.
import { get, path } from "./api.js";
import { h } from "./dom.js";
import { badge, duration, empty, heading, notice, number, stat, sum, table } from "./parts.js";

const URGENCY = ["STOPPED", "HELD", "PAUSED", "RUNNING"];

export async function overview({ pipelines }) {
  const cards = await Promise.all(pipelines.map(card));
  return [heading("Pipelines"), cards.length ? cards : empty("No route here begins with bactrian:, so there is no pipeline.")];
}

export const entityLink = (pipeline, name) => h("a", { href: path`#/entity/${pipeline}/${name}` }, name);

async function card(pipeline) {
  const starting = (refusal) => (refusal.status === 503 ? [] : Promise.reject(refusal));
  const [entities, rates] = await Promise.all([
    get(path`/pipelines/${pipeline.name}/entities`).catch(starting),
    get(path`/pipelines/${pipeline.name}/rate`).catch(starting),
  ]);
  const stopped = entities.filter((entity) => entity.state === "STOPPED");
  const backlog = sum(entities.map((entity) => entity.backlog));
  const recent = rates.slice(0, 5).map((rate) => rate.rowsPerSecond);
  entities.sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));
  return h(
    "section.card",
    h("div.card-head", h("h2", pipeline.name), badge(pipeline.phase)),
    pipeline.error && notice(pipeline.phase === "FAILED" ? "bad" : "warn", pipeline.error),
    pipeline.phase === "STANDBY" && notice("info", "Another process holds the lease. Give commands in that one's console."),
    stopped.slice(0, 3).map((entity) => notice("bad", h("strong", entityLink(pipeline.name, entity.name), " is stopped. "), entity.error)),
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
    entities.length
      ? table(
          ["Entity", "State", "On duplicate key", "#Written", "#Overwritten", "#Skipped", "#Backlog", "Snapshot"],
          entities.map((entity) => row(pipeline.name, entity)),
        )
      : empty("No entity yet."),
  );
}

function row(pipeline, entity) {
  const { inserted, updated, deleted, overwritten, skipped } = entity.counts;
  return h(
    "tr",
    h("th", { scope: "row" }, entityLink(pipeline, entity.name)),
    h("td", badge(entity.state), entity.heldFor && h("small", " for ", entity.heldFor)),
    h(
      "td",
      entity.entityType.insertConflictStrategy ? h("code", entity.entityType.insertConflictStrategy) : h("small", "does not apply"),
      entity.strategyIsLive && h("small", " set live"),
      entity.warning && h("span.badge.warn", { title: entity.warning }, "No enforced key"),
    ),
    [inserted + updated + deleted, overwritten, skipped, entity.backlog].map((count) => h(count ? "td.number" : "td.number.zero", number(count))),
    h("td", h("small", snapshotText(entity.snapshot))),
  );
}

export function snapshotText({ done, reload, rows }) {
  return done ? "Complete" : `${reload ? "Reloading" : "Copying"}: ${number(rows)} rows`;
}

function snapshotProgress(entities) {
  const done = entities.filter((entity) => entity.snapshot.done).length;
  const text = `Snapshot: ${done} of ${entities.length} entities, ${number(sum(entities.map((entity) => entity.snapshot.rows)))} rows`;
  return done < entities.length && h("label.progress", text, h("progress", { value: done || null, max: entities.length }));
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
