/** The package's entrance: one server, and one caller. */

import { Connection } from "./connection.js";
import { followEvents } from "./following.js";
import { LiveGame } from "./live-game.js";
import { Outbox } from "./outbox.js";
import { readRecords } from "./records.js";
import { GivenToken, Session } from "./session.js";
import { Store } from "./store.js";
import { sleep } from "./waiting.js";

const PAGE = 100;

export class Kingdom {
  #connection;
  #session;
  #store;
  #outboxes = new Map();

  constructor({ storage, token, ...options } = {}) {
    this.#store = new Store(storage);
    this.#connection = new Connection(options);
    this.#session = new Session(this.#connection, this.#store, options.app);
    this.#connection.credential = token ? new GivenToken(token) : this.#session;
  }

  get language() {
    return this.#connection.language;
  }

  set language(language) {
    this.#connection.language = language;
  }

  get now() {
    return this.#connection.now;
  }

  getPlayer() {
    return this.#session.getPlayer();
  }

  signUp(guest) {
    return this.#session.signUp(guest);
  }

  signIn(proof) {
    return this.#session.signIn(proof);
  }

  refresh() {
    return this.#session.refresh();
  }

  signOut() {
    return this.#session.end("/me/token");
  }

  deleteAccount() {
    return this.#session.end("/me");
  }

  async request(method, path, input, options = {}) {
    method = method.toUpperCase();
    const request = { ...options, [["GET", "DELETE"].includes(method) ? "query" : "body"]: input };
    while (true) {
      const { response, body } = await this.#connection.send(method, path, request);
      // A worker computes a hint or a review, so the answer is 202 until it is ready.
      if (method !== "GET" || response.status !== 202) return body;
      await sleep(Number(response.headers.get("Retry-After")) || 1, options.signal);
    }
  }

  async *list(path, query, options) {
    let cursor = query?.cursor;
    do {
      const page = await this.request("GET", path, { limit: PAGE, ...query, cursor }, options);
      yield* page.results;
      cursor = page.next;
    } while (cursor);
  }

  records(options) {
    return readRecords(this.#connection, options);
  }

  events(options) {
    return followEvents(this.#connection, options);
  }

  game(id, options) {
    const path = `/games/${encodeURIComponent(id)}`;
    const findOutbox = (seat) => this.#findOutbox(path, `moves.${id}.${seat}`);
    return new LiveGame(this.#connection, path, findOutbox, options);
  }

  /** A seat has one outbox, so that its moves stay in order however often its game is opened. */
  #findOutbox(path, name) {
    if (!this.#outboxes.has(name)) {
      this.#outboxes.set(name, new Outbox(this.#connection, `${path}/actions`, this.#store, name));
    }
    return this.#outboxes.get(name);
  }
}
