// The notifications hub. Read marks belong to the reader, so the browser keeps them.
import { get, query } from "./api.js";
import { h } from "./dom.js";
import { entityLink } from "./overview.js";
import { badge, count, empty, filter, heading, notice, pager, refresh, time, words } from "./parts.js";

const PAGE = 100;
const STORE = "bactrian.read";

/** The most that the server keeps of each pipeline, and gives at a time. */
const KEPT = 1000;

let known = [];

/** Newest first. After the first call, only those that are new are fetched. */
export async function allNotifications() {
  const ids = new Set(known.map(({ id }) => id));
  const fetched = [];
  for (let limit = ids.size ? PAGE : KEPT, more = true; more; limit = KEPT) {
    const page = await get("/notifications" + query({ limit, before: fetched.at(-1)?.id }));
    fetched.push(...page);
    more = page.length === limit && !ids.has(page.at(-1).id);
  }
  const seen = new Map();
  known = [...new Map([...known, ...fetched].map((one) => [one.id, one])).values()]
    .sort((a, b) => b.id - a.id)
    .filter(({ pipeline }) => seen.set(pipeline, (seen.get(pipeline) ?? 0) + 1).get(pipeline) <= KEPT);
  return known;
}

/** Every id up to `through` is read, and those in `ids` are the other way round. */
const marks = () => JSON.parse(localStorage.getItem(STORE)) ?? { through: 0, ids: [] };

export function unread(notifications) {
  const { through, ids } = marks();
  const exceptions = new Set(ids);
  return notifications.filter(({ id }) => id > through !== exceptions.has(id));
}

/** Changes the marks of these notifications, and of no other. */
function flip(notifications) {
  const { through, ids } = marks();
  const exceptions = new Set(ids);
  notifications.forEach(({ id }) => exceptions.delete(id) || exceptions.add(id));
  const kept = [...exceptions].sort((a, b) => a - b).slice(-Math.max(20 * KEPT, known.length));
  localStorage.setItem(STORE, JSON.stringify({ through, ids: kept }));
  refresh();
}

export async function notifications({ pipelines, known, parameters }) {
  const { pipeline, level, before, show } = parameters;
  const matching = known.filter((one) => (!pipeline || one.pipeline === pipeline) && (!level || one.level === level));
  const fresh = unread(matching);
  const shown = (show ? fresh : matching).filter(({ id }) => !before || id < before).slice(0, PAGE);
  const errorsOnOtherPages = fresh.filter((one) => one.level === "ERROR" && !shown.includes(one)).length;
  const item = (one) =>
    h(
      fresh.includes(one) ? "li.unread" : "li",
      badge(one.level),
      h("div", h("strong", one.title), h("p", one.message), h("small", time(one.time), " · ", one.pipeline, one.entity && [" · ", entityLink(one.pipeline, one.entity)])),
      h("button", { id: `mark-${one.id}`, onclick: () => flip([one]) }, fresh.includes(one) ? "Mark read" : "Mark unread"),
    );
  return [
    heading(
      "Notifications",
      h(
        "div.actions.end",
        filter("Pipeline", "pipeline", [["", "All"], ...pipelines.map(({ name }) => [name, name])], parameters),
        filter("Level", "level", [["", "All"], ...["ERROR", "WARNING", "INFO"].map((name) => [name, words(name)])], parameters),
        filter("Show", "show", [["", "All"], ["unread", "Unread"]], parameters),
        h("button", { id: "read-all", onclick: () => flip(unread(fresh)) }, pipeline || level ? "Mark these read" : "Mark all read"),
      ),
    ),
    errorsOnOtherPages > 0 &&
      notice("bad", h("a", { href: "#/notifications" + query({ pipeline, level: "ERROR", show: "unread" }) }, count(errorsOnOtherPages, "unread error")), " on other pages."),
    h("section.card", shown.length ? h("ul.feed", shown.map(item)) : empty("No notification matches.")),
    pager(shown, PAGE, parameters),
  ];
}
