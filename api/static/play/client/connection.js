/** Sending requests to Kingdom, retrying them, and following its streams. */

import { readEvents } from "./events.js";
import { FrontTab } from "./front-tab.js";
import { Problem } from "./problem.js";
import { backOff, sleep } from "./waiting.js";

const RETRIES = 4;
const ANSWER_SECONDS = 8;
const OVERDUE_SECONDS = 2.5;
const POLL_SECONDS = 2;
// Someone is looking at the screen, and would rather be told than kept waiting for longer.
const LONGEST_RETRY_AFTER = 5;
// The Date header has whole seconds, so a smaller difference between the clocks means nothing.
const LEAST_LEAD_MS = 3000;

export class Connection {
  base = "/api/v1";
  /** Gives the player's token. With `true`, the last one was refused, and a fresh one is wanted. */
  findToken = async () => null;
  /** Told `true` while an answer is overdue, and `false` once any has come. */
  onTrouble = () => {};
  /** The language of the rules' texts and of hints. */
  language = "en";
  #frontTab = new FrontTab();
  #lead = 0;

  /** The server's time in milliseconds. A phone's own clock may be wrong. */
  get now() {
    return Date.now() + (Math.abs(this.#lead) > LEAST_LEAD_MS ? this.#lead : 0);
  }

  /**
   * Yields the items that come after `after`. The front tab streams them, and other tabs poll.
   * It reconnects for as long as it takes, and tells `onConnection` whether it is connected.
   */
  async *follow({ stream, list }, after, { signal, onConnection }) {
    for (let failures = 0; ; failures += 1) {
      const inFront = this.#frontTab.signal;
      const items = inFront.aborted
        ? this.#poll(list, after, signal, onConnection)
        : this.#stream(stream, after, combine(signal, inFront), onConnection);
      let problem = null;
      try {
        for await (const item of items) {
          after = item.cursor ?? item.version;
          failures = 0;
          yield item;
        }
      } catch (error) {
        signal?.throwIfAborted();
        if (!error.isPassing) throw error;
        problem = error;
        if (!inFront.aborted) onConnection?.(false);
      }
      await backOff(failures, problem, signal);
    }
  }

  async *#stream(path, after, signal, onConnection) {
    const response = await this.#openStream(`${path}?after=${after}`, signal);
    onConnection?.(true);
    if (response.status === 204) return;
    for await (const data of readEvents(response.body)) yield JSON.parse(data);
  }

  async *#poll(path, after, signal, onConnection) {
    for (let isFirst = true; this.#frontTab.signal.aborted; isFirst = false) {
      const { results, next, cursor } = await this.ask("GET", `${path}?after=${after}`, { signal });
      if (isFirst) onConnection?.(true);
      yield* results;
      after = cursor ?? results.at(-1)?.version ?? after;
      if (!next) await sleep(POLL_SECONDS, signal);
    }
  }

  /** A worker computes it, so the answer is 202 until it is ready. */
  async askUntilReady(path, signal) {
    while (true) {
      const { response, body } = await this.#send("GET", path, { signal });
      if (response.status !== 202) return body;
      await sleep(Number(response.headers.get("Retry-After")) || 1, signal);
    }
  }

  /** Only the start of a stream has a time limit. */
  async #openStream(path, signal) {
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), ANSWER_SECONDS * 1000);
    try {
      return await this.#fetch("GET", path, { signal: combine(signal, limit.signal) });
    } finally {
      clearTimeout(timer);
    }
  }

  async ask(method, path, options) {
    return (await this.#send(method, path, options)).body;
  }

  async #send(method, path, { retries = RETRIES, signal, ...request } = {}) {
    for (let failures = 0; ; failures += 1) {
      const either = combine(signal, AbortSignal.timeout(ANSWER_SECONDS * 1000));
      try {
        const response = await this.#fetch(method, path, { ...request, signal: either });
        const text = await response.text().catch(failToReach);
        return { response, body: text ? JSON.parse(text) : null };
      } catch (error) {
        signal?.throwIfAborted();
        const isWorthIt = error.isPassing && error.retryAfter <= LONGEST_RETRY_AFTER;
        if (!isWorthIt || failures === retries) throw error;
        this.onTrouble(true);
        await backOff(failures, error, signal);
      }
    }
  }

  /** A refused token is replaced once. The request has then changed nothing. */
  async #fetch(method, path, request) {
    if (request.token !== undefined) return this.#fetchOnce(method, path, request);
    const token = await this.findToken(false);
    try {
      return await this.#fetchOnce(method, path, { ...request, token });
    } catch (error) {
      const fresh = error.status === 401 && (await this.findToken(true));
      if (!fresh || fresh === token) throw error;
      return this.#fetchOnce(method, path, { ...request, token: fresh });
    }
  }

  async #fetchOnce(method, path, { body, key, signal, token }) {
    const headers = { "Accept-Language": this.language };
    if (token) headers.Authorization = `Bearer ${token}`;
    if (body) headers["Content-Type"] = "application/json";
    if (key) headers["Idempotency-Key"] = key;
    const request = { method, headers, body: JSON.stringify(body), signal, credentials: "omit" };
    const overdue = setTimeout(() => this.onTrouble(true), OVERDUE_SECONDS * 1000);
    const response = await fetch(this.base + path, request)
      .catch(failToReach)
      .finally(() => clearTimeout(overdue));
    this.onTrouble(false);
    this.#lead = Date.parse(response.headers.get("Date")) - Date.now() || 0;
    if (!response.ok) throw await Problem.read(response);
    return response;
  }
}

function combine(...signals) {
  return AbortSignal.any(signals.filter(Boolean));
}

function failToReach() {
  throw Problem.unreachable();
}

/** `crypto.randomUUID` is missing on plain HTTP, which is how a phone reaches a laptop. */
export function makeKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
