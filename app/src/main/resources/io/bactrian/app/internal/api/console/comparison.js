// The two rows of an exception record, side by side. Values come as text, since JavaScript's numbers would round them.
import { h } from "./dom.js";
import { count, empty, refresh, table } from "./parts.js";

/** How much of a long value stays on each side of a fold. */
const CONTEXT = 80;
const LONG = 4 * CONTEXT;

/** What cannot be seen: control characters, spaces of other kinds, and spaces at either end. */
const UNSEEN = /[\p{Cc}\p{Cf}]|(?! )\p{Z}/u;
const SIGNS = { " ": "·", "\t": "→", "\n": "↵\n", "\r": "␍" };

const unfolded = new Set();
addEventListener("hashchange", () => unfolded.clear());

export function comparison(record) {
  const row = ({ name, incoming, existing, differs }, index) => {
    const open = unfolded.has(name);
    const toggle = () => {
      unfolded[open ? "delete" : "add"](name);
      refresh();
    };
    const same = differs && incoming !== null && existing !== null ? sameEnds(incoming, existing) : null;
    const cell = (values, text) => h("td.value", !values || !Object.hasOwn(values, name) ? h("small", "—") : value(text, same, open));
    return h(
      differs ? "tr.differs" : "tr",
      h(
        "th",
        { scope: "row" },
        name,
        Object.hasOwn(record.key, name) && h("small", " key"),
        differs && h("span.badge.warn", "differs"),
        [incoming, existing].some((text) => text?.length > LONG) && h("button", { id: `fold-${index}`, onclick: toggle, "aria-expanded": String(open) }, open ? "Fold" : "Show all"),
      ),
      cell(record.incomingRow, incoming),
      cell(record.existingRow, existing),
    );
  };
  return record.columns.length
    ? h("div.comparison", table(["Column", "Incoming row", "Existing row, as it was then"], record.columns.map(row)))
    : empty("This change has no row.");
}

const splitsPair = (text, at) => /[\udc00-\udfff]/.test(text[at] ?? "");

/** How many characters two texts have in common at their start, and at their end. */
function sameEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let start = 0;
  let end = 0;
  while (start < most && one[start] === other[start]) start++;
  if (splitsPair(one, start)) start--;
  while (start + end < most && one.at(-1 - end) === other.at(-1 - end)) end++;
  if (end && splitsPair(one, one.length - end)) end--;
  return { start, end };
}

function value(text, same, open) {
  if (text === null) return h("em", "NULL");
  if (text === "") return h("em", "empty text");
  const first = text.search(/[^ ]|$/);
  let last = text.length;
  while (text[last - 1] === " ") last--;
  const visible = (from, to) => {
    const pieces = [""];
    let at = from;
    for (const sign of text.slice(from, to)) {
      const unseen = sign === " " ? at < first || at >= last : UNSEEN.test(sign);
      if (unseen) pieces.push(h("span.blank", SIGNS[sign] ?? `U+${sign.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`), "");
      else pieces[pieces.length - 1] += sign;
      at += sign.length;
    }
    return pieces;
  };
  const whole = (at) => (splitsPair(text, at) ? at + 1 : at);
  const part = (from, to) =>
    open || text.length <= LONG || to - from <= 3 * CONTEXT
      ? visible(from, to)
      : [visible(from, whole(from + CONTEXT)), h("span.gap", `… ${count(to - from - 2 * CONTEXT, "more character")} …`), visible(whole(to - CONTEXT), to)];
  if (!same) return h("code", part(0, text.length));
  const after = text.length - same.end;
  return h("code", part(0, same.start), h("mark", part(same.start, after)), part(after, text.length));
}
