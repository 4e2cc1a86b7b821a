// REST, as the console calls it. The token lasts as long as the tab.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const setToken = (token) => sessionStorage.setItem("bactrian.token", token);
export const hasToken = () => sessionStorage.getItem("bactrian.token") !== null;

/** A template tag that keeps each name one segment of a path. */
export const path = (parts, ...names) => String.raw(parts, ...names.map(encodeURIComponent));

/** The filters that are set, as a query string. */
export const query = (filters) => "?" + new URLSearchParams(Object.entries(filters).filter(([, value]) => value));

export async function call(method, address, body) {
  const headers = { "Content-Type": "application/json" };
  if (hasToken()) headers.Authorization = "Bearer " + encodeToken(sessionStorage.getItem("bactrian.token"));
  let response;
  try {
    response = await fetch("api" + address, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(40_000) });
  } catch {
    throw new Refusal(0, "Bactrian does not answer. What you see may be out of date.");
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(response.status, answer.detail ?? `HTTP ${response.status}`);
  return answer;
}

export const get = (address) => call("GET", address);

// No token has such a character, and fetch would throw on it rather than be refused.
const encodeToken = (token) => token.replace(/[^!-~]/g, "?");
