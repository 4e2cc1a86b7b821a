// The notifications hub. Read marks belong to the reader, so the browser keeps them.
import { get, query } from "./api.js";
import { h } from "./dom.js";
import { entityLink } from "./overview.js";
import { badge, empty, filter, heading, pager, refresh, time, words } from "./parts.js";

const PAGE = 100;
const STORE = "bactrian.read";

/** Every id up to `through` is read, and those in `ids` are the other way round. */
const marks = () => JSON.parse(localStorage.getItem(STORE)) ?? { through: 0, ids: [] };

export function unread(notifications) {
  const { through, ids } = marks();
  return notifications.filter(({ id }) => id > through !== ids.includes(id));
}

function store(through, ids) {
  localStorage.setItem(STORE, JSON.stringify({ through, ids: ids.slice(-1000) }));
  refresh();
}

function toggle(id) {
  const { through, ids } = marks();
  store(through, ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
}

export async function notifications({ pipelines, newest, parameters }) {
  const { pipeline, level, before, show } = parameters;
  const page = await get("/notifications" + query({ pipeline, level, before, limit: PAGE }));
  const fresh = unread(page);
  const shown = show ? fresh : page;
  const item = (one) =>
    h(
      fresh.includes(one) ? "li.unread" : "li",
      badge(one.level),
      h("div", h("strong", one.title), h("p", one.message), h("small", time(one.time), " · ", one.pipeline, one.entity && [" · ", entityLink(one.pipeline, one.entity)])),
      h("button", { onclick: () => toggle(one.id) }, fresh.includes(one) ? "Mark read" : "Mark unread"),
    );
  return [
    heading(
      "Notifications",
      h(
        "div.actions.end",
        filter("Pipeline", "pipeline", [["", "All"], ...pipelines.map(({ name }) => [name, name])], parameters),
        filter("Level", "level", [["", "All"], ...["ERROR", "WARNING", "INFO"].map((name) => [name, words(name)])], parameters),
        filter("Show", "show", [["", "All"], ["unread", "Unread"]], parameters),
        h("button", { id: "read-all", onclick: () => store(newest[0]?.id ?? 0, []) }, "Mark all read"),
      ),
    ),
    h("section.card", shown.length ? h("ul.feed", shown.map(item)) : empty("No notification matches.")),
    pager(page, PAGE, parameters),
  ];
}
