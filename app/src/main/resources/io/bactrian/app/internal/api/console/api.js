// REST, as the console calls it. The token lasts as long as the tab.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const SILENT = "Bactrian does not answer. What you see may be out of date.";

export const setToken = (token) => sessionStorage.setItem("bactrian.token", token);
export const hasToken = () => sessionStorage.getItem("bactrian.token") !== null;

/** A template tag that keeps each name one segment of a path. */
export const path = (parts, ...names) => String.raw(parts, ...names.map(encodeURIComponent));

/** The filters that are set, as a query string. */
export const query = (filters) => "?" + new URLSearchParams(Object.entries(filters).filter(([, value]) => value));

async function exchange(method, address, body) {
  const headers = { "Content-Type": "application/json" };
  if (hasToken()) headers.Authorization = "Bearer " + encodeToken(sessionStorage.getItem("bactrian.token"));
  // A command may take any time, and goes on whether or not anyone waits for it.
  const signal = method === "GET" ? AbortSignal.timeout(40_000) : null;
  let response;
  let answer;
  try {
    response = await fetch("api" + address, { method, headers, body: JSON.stringify(body), signal });
    answer = response.ok ? await response.json() : await response.json().catch(() => ({}));
  } catch {
    throw new Refusal(0, method === "GET" ? SILENT : "Bactrian did not answer, so the command may or may not have been carried out.");
  }
  if (!response.ok) throw new Refusal(response.status, answer.detail ?? `HTTP ${response.status}`);
  return { answer, total: Number(response.headers.get("X-Total-Count")) };
}

export const call = async (method, address, body) => (await exchange(method, address, body)).answer;
export const get = (address) => call("GET", address);

/** A page of a list as `answer`, and as `total` how many items all its pages have. */
export const counted = (address) => exchange("GET", address);

/** For a promise's catch: these statuses give `otherwise`. */
export const unless = (statuses, otherwise) => (refusal) => (statuses.includes(refusal.status) ? otherwise : Promise.reject(refusal));

// No token has such a character, and fetch would throw on it rather than be refused.
const encodeToken = (token) => token.replace(/[^!-~]/g, "?");
