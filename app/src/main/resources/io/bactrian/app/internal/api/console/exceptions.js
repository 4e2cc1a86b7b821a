// The records of changes that were not simply applied: searched, and settled by selection or all that match.
import { action, ask } from "./actions.js";
import { call, counted, get, path, query, unless } from "./api.js";
import { h } from "./dom.js";
import { KINDS } from "./exception.js";
import { entityLink } from "./overview.js";
import { badge, count, empty, filter, heading, notice, number, pager, refresh, search, sum, table, time, words } from "./parts.js";

const PAGE = 50;
const RESOLUTIONS = ["STOPPED", "SKIPPED", "OVERWRITTEN", "REMOVED", "DISCARDED", "APPLIED", "UNDONE", "DISMISSED", "RESUMED"];
const ACTIONS = {
  apply: { closes: ["SKIPPED"], done: "applied", effect: "Their incoming changes are written to the target after all. A row that has changed since is left alone." },
  undo: { closes: ["OVERWRITTEN", "REMOVED"], done: "undone", effect: "The rows that were overwritten or removed are restored. A row that has changed since is left alone." },
  dismiss: { closes: ["SKIPPED", "OVERWRITTEN", "REMOVED", "STOPPED"], done: "dismissed", effect: "They are closed for good, and the target's rows stay as they are." },
};

/** The ticked ids, and what the last action refused. Both belong to one address. */
let view = {};

export async function exceptions({ pipelines, parameters }) {
  if (!pipelines.length) return [heading("Exceptions"), empty("There is no pipeline.")];
  if (view.hash !== location.hash) view = { hash: location.hash, ticked: new Set(), refused: null };
  const { pipeline = pipelines[0].name, entity, resolution, key, before } = parameters;
  const base = path`/pipelines/${pipeline}`;
  const filters = { entity, resolution, key };
  const unanswered = (refusal) => unless([400, 404, 503], { answer: [], problem: refusal.message })(refusal);
  const [entities, [progress], { answer: records, total, problem }] = await Promise.all([
    get(`${base}/entities`),
    get(`${base}/settling`),
    counted(`${base}/exceptions` + query({ ...filters, before, limit: PAGE, rows: "false" })).catch(unanswered),
  ]);
  return [
    heading(
      "Exceptions",
      h(
        "div.actions.end",
        filter("Pipeline", "pipeline", pipelines.map(({ name }) => [name, name]), { pipeline }, { entity: "" }),
        filter("Entity", "entity", [["", "All"], ...entities.map(({ name }) => [name, name])], parameters),
        filter("Resolution", "resolution", [["", "All"], ...RESOLUTIONS.map((name) => [name, words(name)])], parameters),
        search("Key", "key", "id=7, or a=1,b=2", parameters),
      ),
    ),
    h("div", problem && notice("bad", problem), view.refused && refusals(pipeline, view.refused)),
    !problem &&
      h(
        "section.card",
        toolbar(base, filters, records, total),
        progress &&
          h(
            "label.progress",
            `${number(progress.done)} of ${count(progress.total, "record")} ${ACTIONS[progress.action].done}, ${number(progress.refused)} refused`,
            h("progress", { value: progress.done + progress.refused, max: progress.total }),
          ),
        records.length ? list(pipeline, records) : empty("No exception matches."),
      ),
    pager(records, PAGE, parameters),
  ];
}

const recordLink = (pipeline, id, text, attributes) => h("a", { href: path`#/exception/${pipeline}/${id}`, ...attributes }, text);

function list(pipeline, records) {
  const box = (id, label, some) => {
    const onchange = (event) => {
      some.forEach((record) => view.ticked[event.target.checked ? "add" : "delete"](record.id));
      refresh();
    };
    const checked = some.every((record) => view.ticked.has(record.id));
    return some.length > 0 && h("input", { id, type: "checkbox", "aria-label": label, checked, onchange });
  };
  const open = (some) => some.filter((record) => record.actions.length);
  // The ids keep a click and the focus with their record when newer ones arrive.
  const row = (record) =>
    h(
      "tr",
      h("td.pick", box(`tick-${record.id}`, `Select ${record.keyText}`, open([record]))),
      h("td", time(record.occurredAt)),
      h("td", entityLink(pipeline, record.entity)),
      h("td.key", h("code", record.keyText)),
      h("td", KINDS[record.kind]),
      h("td", badge(record.resolution)),
      h("td", recordLink(pipeline, record.id, "Compare rows", { id: `record-${record.id}` })),
    );
  return table([box("tick-page", "Select this page", open(records)) || "", "Time", "Entity", "Key", "Kind", "Resolution", "Rows"], records.map(row));
}

function toolbar(base, filters, records, total) {
  // Only what can be seen is selected: a ticked record may have been closed, or pushed to the next page.
  const ticked = records.filter((record) => view.ticked.has(record.id) && record.actions.length);
  const button = ([name, { closes }]) => {
    const allowing = (ticked.length ? ticked : records).filter((record) => record.actions.includes(name));
    if (ticked.length) {
      const choose = async () => ({ size: allowing.length, body: { ids: allowing.map((record) => record.id) } });
      return allowing.length > 0 && action(`${words(name)} ${allowing.length}`, () => settle(base, name, choose), { id: `${name}-selected` });
    }
    const resolutions = closes.filter((resolution) => !filters.resolution || resolution === filters.resolution);
    const possible = allowing.length > 0 || (resolutions.length > 0 && total > records.length);
    return possible && action(`${words(name)} all`, () => settle(base, name, () => allThatMatch(base, filters, resolutions)));
  };
  const text = ticked.length ? `${number(ticked.length)} selected of ${number(total)}` : count(total, "record");
  return h("div.actions.foot.bulk", h("strong", { id: "total" }, text), Object.entries(ACTIONS).map(button));
}

/** Counts them for the question. Records that are made after this are not touched. */
async function allThatMatch(base, filters, resolutions) {
  const pages = await Promise.all(resolutions.map((resolution) => counted(`${base}/exceptions` + query({ ...filters, resolution, limit: 1, rows: "false" }))));
  const before = Math.max(0, ...pages.map((page) => page.answer[0]?.id ?? 0)) + 1;
  const scope = [filters.entity ? `of ${filters.entity}` : "of every entity", filters.key && `with the key ${filters.key}`].filter(Boolean).join(" ");
  const kinds = resolutions.filter((resolution, index) => pages[index].total).map((resolution) => resolution.toLowerCase());
  return { size: sum(pages.map((page) => page.total)), body: { ...filters, before }, which: `These are all ${kinds.join(" and ")} records ${scope}, on every page.` };
}

async function settle(base, name, choose) {
  const own = view;
  const { done: participle, effect } = ACTIONS[name];
  const { size, body, which } = await choose();
  if (!size) return ["info", `No record that matches can be ${participle}.`];
  if (!(await ask(`${words(name)} ${count(size, "record")}`, [which, effect]))) return null;
  const outcome = await call("POST", `${base}/exceptions/${name}`, body);
  own.ticked.clear();
  own.refused = outcome.refused ? outcome : null;
  if (!outcome.done) return ["bad", outcome.refused ? `Nothing was ${participle}: ${count(outcome.refused, "record")} refused.` : "They were closed already, so nothing was done."];
  return [outcome.refused ? "warn" : "good", `${count(outcome.done, "record")} ${participle}${outcome.refused ? `, ${number(outcome.refused)} refused` : ""}.`];
}

function refusals(pipeline, { refused, refusals }) {
  const item = ({ id, entity, keyText, reason }) => h("li", recordLink(pipeline, id, `${entity} ${keyText}`), ": ", reason);
  return notice("warn", h("strong", `${count(refused, "record")} refused`), h("ul", refusals.map(item), refused > refusals.length && h("li", `and ${number(refused - refusals.length)} more`)));
}
