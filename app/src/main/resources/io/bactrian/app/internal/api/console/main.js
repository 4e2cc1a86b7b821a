// Shows the page that the address names, and keeps it up to date.
import { get, hasToken, setToken, SILENT } from "./api.js";
import { catalog } from "./catalog.js";
import { h, patch } from "./dom.js";
import { entity } from "./entity.js";
import { exception } from "./exception.js";
import { exceptions } from "./exceptions.js";
import { allNotifications, notifications, unread } from "./notifications.js";
import { overview } from "./overview.js";
import { heading, notice } from "./parts.js";
import { arrive } from "./visits.js";

const PAGES = { entity, exceptions, exception, notifications, catalog };
const TABS = [
  ["Pipelines", "", "entity"],
  ["Exceptions", "exceptions", "exception"],
  ["Notifications", "notifications"],
  ["Catalog", "catalog"],
];
const INTERVAL = 1500;

/** A page that has waited this long for its data no longer counts as live. */
const PATIENCE = 3000;

const bar = document.getElementById("bar");
const page = document.getElementById("page");
let turn = 0;
let timer;
let overdue;
let unreadCount = 0;

async function render() {
  clearTimeout(timer);
  const mine = ++turn;
  const [place, search] = location.hash.slice(2).split("?");
  const [name, ...rest] = place.split("/");
  let waitingFor = SILENT;
  overdue ??= setTimeout(() => showLiveness(waitingFor), PATIENCE);
  let content;
  let failure;
  try {
    const [pipelines, known] = await Promise.all([get("/pipelines"), allNotifications()]);
    waitingFor = "The answer is slow in coming. What you see may be out of date.";
    unreadCount = unread(known).length;
    const parameters = Object.fromEntries(new URLSearchParams(search));
    const view = Object.hasOwn(PAGES, name) ? PAGES[name] : overview;
    content = await view({ segments: rest.map(decodeURIComponent), parameters, pipelines, known });
  } catch (error) {
    failure = error;
  }
  if (mine !== turn) return;
  clearTimeout(overdue);
  overdue = null;
  const arrival = arrive();
  const focused = page.contains(document.activeElement) ? document.activeElement : null;
  if (arrival?.anotherPage) patch(page);
  const away = [0, 502, 503, 504].includes(failure?.status);
  showLiveness(away ? failure.message : null);
  if (failure?.status === 401) return signIn();
  // What was last seen stays, under the warning, while Bactrian is away.
  if (!failure) patch(page, content);
  else if (!away) patch(page, notice("bad", failure.message));
  keepPlace(arrival, focused);
  dispatchEvent(new Event("drawn"));
  timer = setTimeout(render, document.hidden ? 10 * INTERVAL : INTERVAL);
}

/** Focus that has lost its element goes to the one of the same id, or else to the top of the page's content. */
function keepPlace(arrival, focused) {
  if (arrival?.anotherPage || arrival?.focus || (focused && !focused.isConnected)) {
    const id = arrival?.focus ?? (arrival?.anotherPage ? "" : focused.id);
    ((id && document.getElementById(id)) || page).focus({ preventScroll: true });
  }
  if (arrival?.top !== undefined) scrollTo(0, arrival.top);
}

function showLiveness(warning) {
  const name = location.hash.slice(2).split(/[/?]/)[0];
  const tab = ([label, ...names]) =>
    h(
      "a",
      { href: "#/" + names[0], "aria-current": names.includes(name) && "page" },
      label,
      label === "Notifications" && unreadCount > 0 && h("span.count", { "aria-label": `${unreadCount} unread` }, unreadCount > 99 ? "99+" : unreadCount),
    );
  patch(
    bar,
    h("a.brand", { href: "#/" }, h("img", { src: "console/logo.svg", alt: "" }), "Bactrian"),
    h("nav", TABS.map(tab)),
    warning ? h("span.pulse.lost.end", { role: "alert" }, warning) : h("span.pulse.end", "Live"),
  );
  page.classList.toggle("stale", Boolean(warning));
}

function signIn() {
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(event.target.token.value.trim());
    render();
  };
  const field = h("input", { type: "password", name: "token", required: true, autocomplete: "current-password" });
  const form = h("form.card.sign-in", { onsubmit }, hasToken() && notice("bad", "That token was refused."), h("label", "Token", field), h("button.primary", "Sign in"));
  page.replaceChildren(heading("Sign in"), form);
  field.focus();
}

addEventListener("hashchange", render);
addEventListener("refresh", render);
document.addEventListener("visibilitychange", () => document.hidden || render());
render();
