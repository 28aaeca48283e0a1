/**
 * A client for Kingdom's REST API. It knows nothing of the page, so the folder can be copied.
 *
 * Four habits make it safe on a bad connection:
 * - A change to a game carries an idempotency key, which its retries share, so it happens once.
 * - Actions carry the version that the player saw, so they never land on another position.
 * - Every failure is a `Problem`. Go by its `code`; its message is for developers.
 * - The log is followed by version, so a new connection misses and repeats nothing.
 */

import { readEvents } from "./events.js";
import { Problem } from "./problem.js";
import { backOff, sleep } from "./waiting.js";

const RETRIES = 4;
const ANSWER_SECONDS = 15;
// Someone is looking at the screen, and would rather be told than kept waiting for longer.
const LONGEST_RETRY_AFTER = 5;

export class Api {
  /** A player's token. Every call but `signUp` needs one. */
  token = null;
  /** The language of the rules' texts and of hints. */
  language = "en";

  constructor(base = "/api/v1") {
    this.base = base;
  }

  /** Not retried: an answer with a secret is never stored, so a repeat would be another guest. */
  signUp(app, name) {
    return this.#ask("POST", "/guests", { body: { app, name }, retries: 0 });
  }

  renewToken() {
    return this.#ask("POST", "/me/token");
  }

  getRules(signal) {
    return this.#ask("GET", "/rules", { signal });
  }

  /** The first page of the player's games with these statuses, last changed first. */
  async listGames(statuses, limit, signal) {
    const query = new URLSearchParams({ status: statuses.join(), limit });
    return (await this.#ask("GET", `/games?${query}`, { signal })).results;
  }

  getGame(id, signal) {
    return this.#ask("GET", locate(id), { signal });
  }

  createGame(options) {
    return this.#change("/games", options);
  }

  joinByCode(code) {
    return this.#change(`/invites/${encodeURIComponent(code)}/join`);
  }

  join(id) {
    return this.#change(`${locate(id)}/join`);
  }

  addBots(id, bot) {
    return this.#change(`${locate(id)}/bots`, { bot });
  }

  leave(id) {
    return this.#change(`${locate(id)}/leave`);
  }

  resign(id) {
    return this.#change(`${locate(id)}/resign`);
  }

  rematch(id) {
    return this.#change(`${locate(id)}/rematch`);
  }

  /** All of the actions happen or none does. If `game` is out of date, it is `stale_version`. */
  play(game, actions) {
    return this.#change(`${locate(game.id)}/actions`, { actions, version: game.version });
  }

  /** A worker computes a hint, so the answer is 202 until it is ready. */
  async getHint(id, signal) {
    while (true) {
      const { response, body } = await this.#send("GET", `${locate(id)}/hint`, { signal });
      if (response.status !== 202) return body;
      await sleep(Number(response.headers.get("Retry-After")) || 1, signal);
    }
  }

  /**
   * Yields each log entry above the version `after`, once and in order, until the game ends.
   * It reconnects for as long as it takes, and tells `onConnection` whether it is connected.
   */
  async *follow(id, { after = 0, signal, onConnection } = {}) {
    for (let failures = 0; ; failures += 1) {
      let problem = null;
      try {
        const response = await this.#openStream(`${locate(id)}/stream?after=${after}`, signal);
        onConnection?.(true);
        if (response.status === 204) return;
        for await (const data of readEvents(response.body)) {
          const entry = JSON.parse(data);
          after = entry.version;
          failures = 0;
          yield entry;
        }
      } catch (error) {
        signal?.throwIfAborted();
        if (!error.isPassing) throw error;
        problem = error;
        onConnection?.(false);
      }
      await backOff(failures, problem, signal);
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

  #change(path, body) {
    return this.#ask("POST", path, { body, key: makeKey() });
  }

  async #ask(method, path, options) {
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
        await backOff(failures, error, signal);
      }
    }
  }

  async #fetch(method, path, { body, key, signal }) {
    const headers = { "Accept-Language": this.language };
    if (this.token) headers.Authorization = `Bearer ${this.token}`;
    if (body) headers["Content-Type"] = "application/json";
    if (key) headers["Idempotency-Key"] = key;
    const request = { method, headers, body: JSON.stringify(body), signal, credentials: "omit" };
    const response = await fetch(this.base + path, request).catch(failToReach);
    if (!response.ok) throw await Problem.read(response);
    return response;
  }
}

function locate(id) {
  return `/games/${encodeURIComponent(id)}`;
}

function combine(...signals) {
  return AbortSignal.any(signals.filter(Boolean));
}

function failToReach() {
  throw Problem.unreachable();
}

/** `crypto.randomUUID` is missing on plain HTTP, which is how a phone reaches a laptop. */
function makeKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
