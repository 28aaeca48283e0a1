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
const ANSWER_SECONDS = 8;
const OVERDUE_SECONDS = 2.5;
// Someone is looking at the screen, and would rather be told than kept waiting for longer.
const LONGEST_RETRY_AFTER = 5;

export class Api {
  /** Gives the player's token. With `true`, the last one was refused, and a fresh one is wanted. */
  findToken = async () => null;
  /** Told `true` while an answer is overdue, and `false` once any has come. */
  onTrouble = () => {};
  /** The language of the rules' texts and of hints. */
  language = "en";

  constructor(base = "/api/v1") {
    this.base = base;
  }

  /** Not retried: an answer with a secret is never stored, so a repeat would be another guest. */
  signUp(app, name) {
    return this.#ask("POST", "/guests", { body: { app, name }, retries: 0, token: null });
  }

  refresh(refreshToken) {
    return this.#ask("POST", "/sessions", { body: { refresh_token: refreshToken }, token: null });
  }

  getMe(signal) {
    return this.#ask("GET", "/me", { signal });
  }

  rename(name) {
    return this.#ask("PATCH", "/me", { body: { name } });
  }

  eraseMe(token) {
    return this.#ask("DELETE", "/me", { token });
  }

  getRules(signal) {
    return this.#ask("GET", "/rules", { signal });
  }

  /** A page of the player's games with these statuses, last changed first. */
  listGames(statuses, { limit, cursor = "", signal }) {
    const query = new URLSearchParams({ status: statuses.join(), limit, cursor });
    return this.#ask("GET", `/games?${query}`, { signal });
  }

  async listChallenges(signal) {
    return (await this.#ask("GET", "/challenges?limit=5", { signal })).results;
  }

  getChallenge(id, signal) {
    return this.#ask("GET", `/challenges/${encodeURIComponent(id)}`, { signal });
  }

  getChallengeLeaderboard(id, signal) {
    return this.#ask("GET", `/challenges/${encodeURIComponent(id)}/leaderboard`, { signal });
  }

  attemptChallenge(id) {
    return this.#change(`/challenges/${encodeURIComponent(id)}/attempts`);
  }

  createTicket(wanted) {
    return this.#change("/tickets", wanted);
  }

  async listTickets(signal) {
    return (await this.#ask("GET", "/tickets?limit=5", { signal })).results;
  }

  cancelTicket(id) {
    return this.#ask("DELETE", `/tickets/${encodeURIComponent(id)}`);
  }

  /** The newest messages of a game, newest first. */
  async listMessages(id, signal) {
    return (await this.#ask("GET", `${locate(id)}/messages?limit=5`, { signal })).results;
  }

  say(id, phrase) {
    return this.#change(`${locate(id)}/messages`, { phrase });
  }

  getGameAt(id, version, signal) {
    return this.#ask("GET", `${locate(id)}?version=${version}`, { signal });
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
  play(game, actions, signal) {
    const body = { actions, version: game.version };
    // The board already shows it, so it is tried for as long as the player stays.
    const options = { body, key: makeKey(), retries: Infinity, signal };
    return this.#ask("POST", `${locate(game.id)}/actions`, options);
  }

  getHint(id, signal) {
    return this.#await(`${locate(id)}/hint`, signal);
  }

  getReview(id, signal) {
    return this.#await(`${locate(id)}/review`, signal);
  }

  /** Yields each log entry above the version `after`, once and in order, until the game ends. */
  follow(id, { after = 0, ...options } = {}) {
    return this.#follow(`${locate(id)}/stream`, after, (entry) => entry.version, options);
  }

  /** Yields each of the player's events from now on. `onConnection` tells when that is. */
  followEvents(options) {
    return this.#follow("/events/stream", "now", (event) => event.cursor, options);
  }

  /** It reconnects for as long as it takes, and tells `onConnection` whether it is connected. */
  async *#follow(path, after, findPlace, { signal, onConnection }) {
    for (let failures = 0; ; failures += 1) {
      let problem = null;
      try {
        const response = await this.#openStream(`${path}?after=${after}`, signal);
        onConnection?.(true);
        if (response.status === 204) return;
        for await (const data of readEvents(response.body)) {
          const item = JSON.parse(data);
          after = findPlace(item);
          failures = 0;
          yield item;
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

  /** A worker computes it, so the answer is 202 until it is ready. */
  async #await(path, signal) {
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
