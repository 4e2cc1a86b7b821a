// Shows the page that the address names, and keeps it up to date.
import { get, hasToken, setToken } from "./api.js";
import { catalog } from "./catalog.js";
import { h, patch } from "./dom.js";
import { entity } from "./entity.js";
import { exception, exceptions } from "./exceptions.js";
import { notifications, unread } from "./notifications.js";
import { overview } from "./overview.js";
import { heading, notice } from "./parts.js";

const PAGES = { entity, exceptions, exception, notifications, catalog };
const TABS = [
  ["Pipelines", "", "entity"],
  ["Exceptions", "exceptions", "exception"],
  ["Notifications", "notifications"],
  ["Catalog", "catalog"],
];
const INTERVAL = 1500;

const bar = document.getElementById("bar");
const page = document.getElementById("page");
let turn = 0;
let timer;
let shown;

async function render() {
  clearTimeout(timer);
  const mine = ++turn;
  const [place, search] = location.hash.slice(2).split("?");
  const [name, ...rest] = place.split("/");
  let content;
  let failure;
  let newest = [];
  try {
    let pipelines;
    [pipelines, newest] = await Promise.all([get("/pipelines"), get("/notifications")]);
    const parameters = Object.fromEntries(new URLSearchParams(search));
    const view = Object.hasOwn(PAGES, name) ? PAGES[name] : overview;
    content = await view({ segments: rest.map(decodeURIComponent), parameters, pipelines, newest });
  } catch (error) {
    failure = error;
  }
  if (mine !== turn) return;
  const moved = shown !== undefined && shown !== place;
  patch(bar, navigation(name, unread(newest).length, failure));
  if (moved) patch(page);
  shown = place;
  if (failure?.status === 401) return signIn();
  // What was last seen stays, under the warning, while Bactrian is away.
  if (!failure) patch(page, content);
  else if (failure.status !== 0) patch(page, notice("bad", failure.message));
  page.classList.toggle("stale", failure?.status === 0);
  if (moved) {
    page.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  timer = setTimeout(render, document.hidden ? 10 * INTERVAL : INTERVAL);
}

function navigation(name, count, failure) {
  const tab = ([label, ...names]) =>
    h(
      "a",
      { href: "#/" + names[0], "aria-current": names.includes(name) && "page" },
      label,
      label === "Notifications" && count > 0 && h("span.count", { "aria-label": `${count} unread` }, count > 99 ? "99+" : count),
    );
  return [
    h("a.brand", { href: "#/" }, h("img", { src: "console/logo.svg", alt: "" }), "Bactrian"),
    h("nav", TABS.map(tab)),
    failure?.status === 0 ? h("span.pulse.lost.end", { role: "alert" }, failure.message) : !failure && h("span.pulse.end", "Live"),
  ];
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
