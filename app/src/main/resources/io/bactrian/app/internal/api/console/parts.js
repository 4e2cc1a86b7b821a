// The pieces that several pages are made of.
import { query } from "./api.js";
import { h } from "./dom.js";

const TONES = {
  good: ["RUNNING", "STREAMING", "SUPPORTED", "APPLIED"],
  bad: ["STOPPED", "FAILED", "ERROR"],
  warn: ["HELD", "WAITING", "WARNING", "SKIPPED", "REMOVED", "PER_OBJECT"],
  info: ["SNAPSHOT", "STARTING", "INFO", "OVERWRITTEN"],
};

export const number = (value) => value.toLocaleString("en-US");
export const words = (constant) => constant[0].toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function duration(millis) {
  if (millis < 1000) return `${millis} ms`;
  if (millis < 120_000) return `${(millis / 1000).toFixed(1)} s`;
  return millis < 7_200_000 ? `${Math.round(millis / 60_000)} min` : `${(millis / 3_600_000).toFixed(1)} h`;
}

export const time = (instant) => h("time", { datetime: instant, title: instant }, new Date(instant).toLocaleString("sv-SE"));

export const badge = (constant, tone = Object.keys(TONES).find((name) => TONES[name].includes(constant)) ?? "plain") =>
  h(`span.badge.${tone}`, words(constant));

export const notice = (tone, ...content) => h(`div.notice.${tone}`, content);
export const empty = (text) => h("p.empty", text);
export const heading = (title, ...rest) => h("div.heading", h("h1", title), rest);
export const stat = (label, value, tone = "") => h(`div.stat.${tone}`, h("dt", label), h("dd", value));

/** A heading that begins with # stands over numbers. On a narrow screen each row becomes a block, and each cell gets its heading. */
export function table(headings, rows) {
  const label = (heading) => (typeof heading === "string" ? heading.replace("#", "") : "");
  const head = headings.map((heading) => h(heading[0] === "#" ? "th.number" : "th", { scope: "col" }, label(heading) || heading));
  rows.forEach((row) => [...row.children].forEach((cell, index) => (cell.dataset.label = label(headings[index]))));
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", rows)));
}

/** A drop-down whose value lives in the address, so that a filtered list can be linked to. A choice also sets `others`. */
export function filter(label, name, options, parameters, others) {
  const choose = (event) => go({ ...others, [name]: event.target.value, before: "" });
  const choices = options.map(([value, text]) => h("option", { value, selected: value === (parameters[name] ?? "") }, text));
  return h("label.filter", label, h("select", { id: `filter-${name}`, onchange: choose }, choices));
}

const field = (label, name, placeholder, parameters, handler) =>
  h("label.filter", label, h("input", { id: `filter-${name}`, type: "search", placeholder, value: parameters[name] ?? "", autocomplete: "off", ...handler }));

/** A text that the server searches for, once it is entered. */
export const search = (label, name, placeholder, parameters) =>
  field(label, name, placeholder, parameters, { onchange: (event) => go({ [name]: event.target.value, before: "" }) });

/** A text that narrows a list of names as it is typed. */
export function finder(label, parameters) {
  const oninput = (event) => {
    history.replaceState(history.state, "", address({ find: event.target.value }));
    refresh();
  };
  return field(label, "find", "Part of a name", parameters, { oninput });
}

export const isFound = (name, parameters) => name.toLowerCase().includes((parameters.find ?? "").trim().toLowerCase());

export function pager(page, size, parameters) {
  return h(
    "div.pager",
    parameters.before && h("button", { id: "newest", onclick: () => go({ before: "" }) }, "Newest"),
    page.length === size && h("button", { id: "older", onclick: () => go({ before: page.at(-1).id }) }, "Older"),
  );
}

/** The present address with these changes. The page may still show an earlier one. */
function address(changes) {
  const [place, search] = location.hash.split("?");
  return (place || "#/") + query({ ...Object.fromEntries(new URLSearchParams(search)), ...changes });
}

const go = (changes) => (location.hash = address(changes));

export const refresh = () => dispatchEvent(new Event("refresh"));

/** Refreshes the page, and waits for that unless it takes long. */
export const refreshed = () =>
  new Promise((resolve) => {
    addEventListener("drawn", resolve, { once: true });
    setTimeout(resolve, 10_000);
    refresh();
  });
