import { parseJson } from "./json.js";

const RETRY_DELAYS_MS = [400, 1200, 3000];
const GATEWAY_STATUSES = [502, 503, 504];

/** A refusal by the server, or with the code `network`, no answer at all. */
export class Problem extends Error {
  /**
   * @param {string} code
   * @param {string} detail
   * @param {number} status
   */
  constructor(code, detail = "", status = 0) {
    super(detail || code);
    this.code = code;
    this.detail = detail;
    this.status = status;
  }
}

/** Filled in by `state/auth.js`, which itself needs this module. */
export const credentials = {
  csrfToken: "",
  onExpired() {},
  /** Fetches the token anew, and says whether the same user is still signed in. */
  renew: async () => false,
};

/**
 * @typedef {object} Options
 * @property {Record<string, string | number | null | undefined>} [query]
 * @property {unknown} [json] The body, to be serialised.
 * @property {string | Blob} [body] The body as it is: JSON text, or a file.
 * @property {string} [type] The media type of a file.
 * @property {string} [key] An idempotency key. With one, a request that got no answer is repeated.
 * @property {AbortSignal} [signal] Gives the request up, which then fails as `network`.
 */

/**
 * A template tag that escapes each value as one path segment.
 * @param {TemplateStringsArray} strings
 * @param {string[]} segments
 */
export function path(strings, ...segments) {
  return String.raw(strings, ...segments.map(encodeURIComponent));
}

/**
 * @param {string} agent
 * @param {string} session
 */
export function sessionPath(agent, session) {
  return path`/v1/agents/${agent}/sessions/${session}`;
}

/**
 * @param {string} base
 * @param {Options["query"]} query
 */
export function withQuery(base, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const search = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return search ? `${base}?${search}` : base;
}

/**
 * @param {string} method
 * @param {string} url
 * @param {Options} options
 */
async function attempt(method, url, { query, json, body, type, key, signal }) {
  const payload = json === undefined ? body : JSON.stringify(json);
  const headers = new Headers();
  if (method !== "GET" && credentials.csrfToken) headers.set("X-CSRF-Token", credentials.csrfToken);
  if (key) headers.set("Idempotency-Key", key);
  if (payload !== undefined) {
    const isFile = payload instanceof Blob;
    headers.set("Content-Type", isFile ? type || "application/octet-stream" : "application/json");
  }

  let response, content;
  try {
    response = await fetch(withQuery(url, query), { method, headers, body: payload, signal });
    content = await response.blob();
  } catch {
    throw new Problem("network");
  }
  if (response.ok) return content;
  throw refusal(response.status, await content.text());
}

/**
 * @param {number} status
 * @param {string} text
 */
function refusal(status, text) {
  try {
    const { code, detail } = JSON.parse(text);
    if (typeof code === "string") return new Problem(code, detail, status);
  } catch {
    // A proxy answered with a page of its own.
  }
  if (status === 413) return new Problem("body_too_large", "", status);
  const code = GATEWAY_STATUSES.includes(status) ? "unavailable" : "internal";
  return new Problem(code, `HTTP ${status}`, status);
}

/**
 * The bytes of the answer. Throws a `Problem`.
 * @param {string} method
 * @param {string} url
 * @param {Options} options
 */
export async function request(method, url, options = {}) {
  const delays = options.key ? [...RETRY_DELAYS_MS] : [];
  let renewed = false;
  for (;;) {
    try {
      return await attempt(method, url, options);
    } catch (error) {
      const { code, status } = asProblem(error);
      if (code === "unauthenticated") credentials.onExpired();
      // Signing in again in another tab replaces the cookie, and the token with it.
      if (code === "csrf" && !renewed && (await credentials.renew())) {
        renewed = true;
        continue;
      }
      const unanswered = code === "network" || GATEWAY_STATUSES.includes(status);
      if (!unanswered || delays.length === 0) throw error;
      await new Promise((resolve) => setTimeout(resolve, delays.shift()));
    }
  }
}

/**
 * The answer as JSON, or `null` if it is empty. Throws a `Problem`.
 * @param {string} method
 * @param {string} url
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function api(method, url, options) {
  const text = await (await request(method, url, options)).text();
  return text ? parseJson(text) : null;
}

/**
 * Up to `count` items of a list. The server's pages may be short, so it may take several.
 * @param {string} url
 * @param {Options["query"]} query
 * @param {number} count
 * @returns {Promise<Api.Page<any>>}
 */
export async function list(url, query = {}, count = Infinity) {
  const items = [];
  let cursor = query.cursor;
  do {
    const limit = Math.min(count - items.length, 1000);
    const page = await api("GET", url, { query: { ...query, cursor, limit } });
    items.push(...page.items);
    cursor = page.next;
  } while (cursor && items.length < count);
  return { items, next: cursor ? String(cursor) : null };
}

/**
 * Anything but a `Problem` is a bug in the page, so it also goes to the console.
 * @param {unknown} error
 */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  console.error(error);
  return new Problem("page", String(error));
}
