// The pieces that several pages are made of.
import { h, patch } from "./dom.js";

const TONES = {
  good: ["RUNNING", "STREAMING", "SUPPORTED", "APPLIED"],
  bad: ["STOPPED", "FAILED", "ERROR"],
  warn: ["HELD", "WAITING", "WARNING", "SKIPPED", "PER_OBJECT"],
  info: ["SNAPSHOT", "STARTING", "INFO", "OVERWRITTEN"],
};

export const number = (value) => value.toLocaleString("en-US");
export const words = (constant) => constant[0].toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function duration(millis) {
  if (millis < 1000) return `${millis} ms`;
  if (millis < 120_000) return `${(millis / 1000).toFixed(1)} s`;
  return millis < 7_200_000 ? `${Math.round(millis / 60_000)} min` : `${(millis / 3_600_000).toFixed(1)} h`;
}

export const time = (instant) => h("time", { datetime: instant, title: instant }, new Date(instant).toLocaleString("sv-SE"));

export function badge(constant) {
  const tone = Object.keys(TONES).find((name) => TONES[name].includes(constant)) ?? "plain";
  return h(`span.badge.${tone}`, words(constant));
}

export const notice = (tone, ...content) => h(`div.notice.${tone}`, content);
export const empty = (text) => h("p.empty", text);
export const heading = (title, ...rest) => h("div.heading", h("h1", title), rest);
export const stat = (label, value, tone = "") => h(`div.stat.${tone}`, h("dt", label), h("dd", value));

/** A heading that begins with # stands over numbers. */
export function table(headings, rows) {
  const head = headings.map((text) => h(text.startsWith("#") ? "th.number" : "th", { scope: "col" }, text.replace("#", "")));
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", rows)));
}

/** A drop-down whose value lives in the address, so that a filtered list can be linked to. */
export function filter(label, name, options, parameters) {
  const choose = (event) => go({ ...parameters, [name]: event.target.value, before: "" });
  const choices = options.map(([value, text]) => h("option", { value, selected: value === (parameters[name] ?? "") }, text));
  return h("label.filter", label, h("select", { id: `filter-${name}`, onchange: choose }, choices));
}

export function pager(page, size, parameters) {
  return h(
    "div.pager",
    parameters.before && h("button", { onclick: () => go({ ...parameters, before: "" }) }, "Newest"),
    page.length === size && h("button", { onclick: () => go({ ...parameters, before: page.at(-1).id }) }, "Older"),
  );
}

function go(parameters) {
  location.hash = location.hash.split("?")[0] + "?" + new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
}

export const refresh = () => dispatchEvent(new Event("refresh"));

let acting = false;

/** A button that calls REST and says how that went. With `question` it asks first. */
export function action(label, work, { done, question, primary } = {}) {
  const onclick = async () => {
    if (acting || (question && !(await ask(label, question)))) return;
    acting = true;
    try {
      await work();
      say("good", done);
    } catch (refusal) {
      say("bad", refusal.message);
    } finally {
      acting = false;
      refresh();
    }
  };
  // The id keeps focus from passing to another action that takes this one's place.
  return h(primary ? "button.primary" : "button", { id: label.toLowerCase().replaceAll(" ", "-"), type: "button", onclick }, label);
}

let fading;

function say(tone, text) {
  const toast = document.getElementById("toast");
  patch(toast, notice(tone, text));
  clearTimeout(fading);
  fading = setTimeout(() => patch(toast), tone === "bad" ? 15_000 : 5_000);
}

function ask(label, question) {
  const dialog = document.getElementById("question");
  dialog.replaceChildren(
    h("h2", { id: "question-title" }, label + "?"),
    h("p", question),
    h(
      "div.actions",
      h("button", { autofocus: true, onclick: () => dialog.close("no") }, "Cancel"),
      h("button.primary", { id: "confirm", onclick: () => dialog.close("yes") }, label),
    ),
  );
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
