// Remembers where the reader was on each page of the history. The browser cannot: a page is empty until its data comes.

const visits = new Map();
const addresses = new Map();
let current;

history.scrollRestoration = "manual";

const placeOf = (hash) => hash.slice(2).split("?")[0];

/** The address, with its filters, under which a page was last shown. */
export const lastAddress = (place) => addresses.get(place);

/**
 * Call it before each drawing of the page. If the reader has gone to another entry of the history, it returns where to
 * be there: `top` and `focus`, which are missing if things should stay as they are, and whether it is `anotherPage`.
 */
export function arrive() {
  const { hash } = location;
  addresses.set(placeOf(hash), hash);
  if (!history.state?.visit) history.replaceState({ visit: `${Date.now()} ${Math.random()}` }, "");
  const left = current;
  current = { visit: history.state.visit, hash };
  if (!left || left.visit === current.visit) return null;
  visits.set(left.visit, { top: scrollY, focus: document.activeElement?.id });
  const anotherPage = placeOf(left.hash) !== placeOf(hash);
  const before = (address) => new URLSearchParams(address.split("?")[1]).get("before");
  return { anotherPage, ...(visits.get(current.visit) ?? (anotherPage || before(left.hash) !== before(hash) ? { top: 0 } : {})) };
}
