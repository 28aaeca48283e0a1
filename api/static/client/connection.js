/** Sending a request, and sending it again until it is answered. */

import { canStream, readText } from "./lines.js";
import { Problem, failToReach, parseJson } from "./problem.js";
import { Limit, backOff, throwIfAborted } from "./waiting.js";

const RETRIES = 8;
const ANSWER_SECONDS = 8;
const OVERDUE_SECONDS = 2.5;
// Someone is looking at the screen, and would rather be told than kept waiting for longer.
const LONGEST_RETRY_AFTER = 5;
// The Date header has whole seconds, so a smaller difference between the clocks means nothing.
const LEAST_LEAD_MS = 3000;
// These ignore an idempotency key, and a second POST would make a second secret or delivery.
const NOT_REPEATABLE = /^\/(app\/keys|me\/access_tokens|webhooks)\b/;

export class Connection {
  /** A `Session` or a `GivenToken`. */
  credential;
  /** Whether `fetch` gives a body while it arrives. It is false until an answer has shown that. */
  canStream = false;
  #options;
  #base;
  #lead = 0;

  constructor({ url, language, retries = RETRIES, ...options }) {
    this.#base = `${String(url)
      .trim()
      .replace(/(\/api\/v1)?\/*$/, "")}/api/v1`;
    if (!/^https?:\/\//i.test(this.#base)) {
      throw new TypeError(`The url must begin with http:// or https://, but it is "${url}".`);
    }
    this.language = language;
    this.retries = retries;
    this.#options = options;
  }

  /** The server's time in milliseconds. A phone's own clock may be wrong. */
  get now() {
    return Date.now() + (Math.abs(this.#lead) > LEAST_LEAD_MS ? this.#lead : 0);
  }

  async ask(method, path, request) {
    return (await this.send(method, path, request)).body;
  }

  /** All attempts at a POST share one idempotency key, so it happens once. */
  async send(method, path, { retries = this.retries, signal, ...request } = {}) {
    if (method === "POST") request.key ??= makeKey();
    const isRepeatable = method !== "POST" || !NOT_REPEATABLE.test(path);
    let mayBeDone = false;
    for (let failures = 0; ; failures += 1) {
      const limit = new Limit(signal);
      try {
        const response = await this.open(method, path, request, limit);
        return { response, body: await this.#readBody(response, limit) };
      } catch (error) {
        throwIfAborted(signal);
        if (mayBeDone && method === "DELETE" && error.status === 404) return { body: null };
        mayBeDone ||= error.status === 0 || (error.status >= 500 && error.code !== "overloaded");
        const isSoon = error.retryAfter <= LONGEST_RETRY_AFTER || retries === Infinity;
        const isSafe = isRepeatable || !mayBeDone;
        if (!(error.isPassing && isSoon && isSafe) || failures >= retries) throw error;
        this.#options.onTrouble?.(true);
        await backOff(failures, error, signal);
      } finally {
        limit.end();
      }
    }
  }

  /** The start of an answer. A refused token is replaced once, since nothing has then changed. */
  async open(method, path, request, limit) {
    const attempt = (identity) => this.#fetch(method, path, { ...request, identity }, limit);
    if (request.identity) return attempt(request.identity);
    const identity = await this.credential.identify();
    try {
      return await attempt(identity);
    } catch (error) {
      if (error.status !== 401 || !identity.token) throw error;
      const fresh = await this.credential.identify(identity.token);
      if (!fresh.token || fresh.token === identity.token) throw error;
      return attempt(fresh);
    }
  }

  async #fetch(method, path, request, limit) {
    const { fetch = globalThis.fetch, onTrouble } = this.#options;
    const url = this.#base + addQuery(path, request.query);
    const body = request.body ? JSON.stringify(request.body) : undefined;
    const headers = this.#writeHeaders(request);
    const overdue = setTimeout(() => onTrouble?.(true), OVERDUE_SECONDS * 1000);
    const sending = fetch(url, {
      method,
      headers,
      body,
      signal: limit.signal,
      credentials: "omit",
    });
    const response = await limit
      .within(ANSWER_SECONDS, sending)
      .catch(failToReach)
      .finally(() => clearTimeout(overdue));
    onTrouble?.(false);
    this.#lead = Date.parse(response.headers.get("Date")) - Date.now() || 0;
    if (response.ok || response.status === 304) return response;
    throw Problem.of(response, await readAll(response, limit));
  }

  #writeHeaders({ identity, body, key, headers }) {
    const all = {
      Authorization: identity.token && `Bearer ${identity.token}`,
      "X-App": identity.app,
      "Accept-Language": this.language,
      "Content-Type": body && "application/json",
      "Idempotency-Key": key,
      ...this.#options.headers,
      ...headers,
    };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
  }

  async #readBody(response, limit) {
    if ([204, 304].includes(response.status)) return null;
    const [text, type] = [await readAll(response, limit), response.headers.get("Content-Type")];
    // Kingdom sends no HTML, so that is the page of a hotel's network or of another server.
    if (/^text\/html\b/.test(type)) failToReach(new Error(`${this.#base} gave a web page.`));
    if (!/^application\/json\b/.test(type)) return text || null;
    this.canStream = canStream(response);
    return parseJson(text) ?? failToReach(new Error("The answer was cut short."));
  }
}

async function readAll(response, limit) {
  let all = "";
  for await (const text of readText(response, limit)) all += text;
  return all;
}

function addQuery(path, query) {
  const write = (value) => encodeURIComponent(value?.toISOString?.() ?? value);
  const pairs = Object.entries(query ?? {}).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => `${name}=${write(each)}`),
  );
  return pairs.length > 0 ? `${path}${path.includes("?") ? "&" : "?"}${pairs.join("&")}` : path;
}

/**
 * A repeated sign-up gives its session to whoever has the key, unless the key is short. So where
 * there is no secure source of chance, a short one is made.
 */
export function makeKey() {
  const bytes =
    globalThis.crypto?.getRandomValues?.(new Uint8Array(16)) ??
    Array.from({ length: 12 }, () => Math.floor(Math.random() * 256));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
