/**
 * The actions that one seat has chosen and the server has not yet answered.
 *
 * They are stored before they are sent, each with a key. A request carries the version on which its
 * actions were chosen, so they never land on another position, and a repeat of it changes nothing.
 */

import { makeKey } from "./connection.js";

const MOST_ACTIONS = 32;

export class Outbox {
  /** Each is told of every change: `{game}` for an answer, `{error}` for a refusal, or `{}`. */
  listeners = new Set();
  #connection;
  #path;
  #store;
  #name;
  /** Each is `{action, key}`. One that a caller waits for has `resolve` and `reject` too. */
  #moves = [];
  #version;
  /** How many of the moves are in the request under way, which must be repeated as it is. */
  #sent = 0;
  #sending = null;

  constructor(connection, path, store, name) {
    this.#connection = connection;
    this.#path = path;
    this.#store = store;
    this.#name = name;
  }

  get actions() {
    return this.#moves.map(({ action }) => action);
  }

  /** Resolves once these have been played. `version` counts only if no earlier action waits. */
  add(actions, version) {
    return new Promise((resolve, reject) => {
      if (this.#moves.length === 0) this.#version = version;
      this.#moves.push(...actions.map((action) => ({ action, key: makeKey() })));
      Object.assign(this.#moves.at(-1), { resolve, reject });
      // If this fails, so does the save before their request, which then refuses them.
      if (this.#sending) this.#save().catch(() => {});
      this.#sending ??= this.#sendAll();
      this.#tell();
    });
  }

  /** Sends what an earlier run has left. Resolves when nothing waits, to whether anything did. */
  async settle() {
    const kept = !this.#sending && (await this.#store.read(this.#name));
    if (kept?.moves?.length > 0 && !this.#sending) {
      [this.#moves, this.#version, this.#sent] = [kept.moves, kept.version, kept.sent];
      this.#sending = this.#sendAll();
    }
    if (!this.#sending) return false;
    await this.#sending;
    return true;
  }

  async #sendAll() {
    while (this.#moves.length > 0) {
      this.#sent ||= Math.min(this.#moves.length, MOST_ACTIONS);
      try {
        await this.#save();
        this.#succeed(await this.#send());
      } catch (error) {
        // A request is played whole or not at all, so the actions before a faulty one go again.
        const sound = countSound(error);
        if (sound > 0 && sound < this.#sent) this.#sent = sound;
        else this.#fail(error);
      }
    }
    this.#sending = null;
  }

  /** The board already shows them, so they are tried for as long as it takes. */
  #send() {
    const body = { actions: this.actions.slice(0, this.#sent), version: this.#version };
    const key = `${this.#moves[0].key}-${this.#sent}`;
    return this.#connection.ask("POST", this.#path, { body, key, retries: Infinity });
  }

  #succeed(game) {
    this.#version = game.version;
    for (const { resolve } of this.#remove(this.#sent)) resolve?.(game);
    this.#tell({ game });
  }

  /** The later actions go too, since they were chosen for a board that never came. */
  #fail(error) {
    for (const { reject } of this.#remove(this.#moves.length)) reject?.(error);
    this.#tell({ error });
  }

  #remove(count) {
    const removed = this.#moves.splice(0, count);
    this.#sent = 0;
    // If they stay in the storage, the next run repeats their request, which changes nothing.
    if (this.#moves.length === 0) this.#save().catch(() => {});
    return removed;
  }

  #save() {
    const kept = { moves: this.#moves, version: this.#version, sent: this.#sent };
    return this.#store.write(this.#name, this.#moves.length > 0 ? kept : null);
  }

  #tell(outcome = {}) {
    for (const listener of this.listeners) listener(outcome);
  }
}

/** How many actions at the start of a refused request can be sent by themselves. */
function countSound({ code, errors }) {
  const faulty = Number(errors?.[0]?.pointer?.match(/^\/actions\/(\d+)/)?.[1] ?? 0);
  // An action that draws a card is sound, but must be the last of its request.
  return code === "card_drawn" ? faulty + 1 : faulty;
}
