/**
 * One game, kept up to date. The log tells that something happened and the game tells how things
 * stand, so a client needs no rules of its own.
 */

import { backOff } from "./waiting.js";

export class LiveGame {
  log = [];
  /** Actions that the player has chosen and the server has not yet answered, oldest first. */
  pending = [];
  isConnected = true;
  #api;
  #onChange;
  #onProblem;
  #isCatchingUp = false;
  #sending = Promise.resolve();

  /** `onProblem` gets what waiting won't cure. */
  constructor(api, game, onChange, onProblem) {
    this.#api = api;
    this.game = game;
    this.#onChange = onChange;
    this.#onProblem = onProblem;
  }

  /** Runs until the game ends or `signal` is aborted. */
  async follow(signal) {
    const onConnection = (isConnected) => {
      this.isConnected = isConnected;
      this.#onChange();
    };
    try {
      for await (const entry of this.#api.follow(this.game.id, { signal, onConnection })) {
        this.log.push(entry);
        if (entry.version === this.game.version) this.#onChange();
        // Not awaited, so that one request serves all the entries that arrive together.
        this.#catchUp(signal).catch(this.#onProblem);
      }
    } catch (error) {
      this.#onProblem(error);
    }
  }

  /** Answers can overtake each other, so an older game never replaces the one we have. */
  accept(game) {
    if (game.version < this.game.version || this.pending.length > 0) return;
    this.game = game;
    this.#onChange();
  }

  /**
   * Sends actions once the earlier ones are answered, and resolves when none is pending. If one is
   * refused, those after it are dropped, since they were chosen for a board that never came.
   */
  play(actions, signal) {
    const isIdle = this.pending.length === 0;
    this.pending.push(...actions);
    if (isIdle) this.#sending = this.#sendAll(signal);
    this.#onChange();
    return this.#sending;
  }

  async #sendAll(signal) {
    try {
      while (this.pending.length > 0) {
        // One at a time: an action that draws a card must end its request, and any might.
        this.game = await this.#api.play(this.game, this.pending.slice(0, 1), signal);
        this.pending.shift();
        this.#onChange();
      }
    } catch (error) {
      this.pending = [];
      this.#onChange();
      if (error.code === "stale_version") this.accept(await this.#api.getGame(this.game.id));
      throw error;
    } finally {
      this.#catchUp(signal).catch(this.#onProblem);
    }
  }

  /** While actions are pending, their answers bring the game. */
  get #isBehind() {
    return this.pending.length === 0 && this.game.version < this.log.at(-1)?.version;
  }

  async #catchUp(signal) {
    if (this.#isCatchingUp) return;
    this.#isCatchingUp = true;
    try {
      for (let failures = 0; this.#isBehind;) {
        try {
          this.accept(await this.#api.getGame(this.game.id, signal));
        } catch (error) {
          if (!error.isPassing) throw error;
          await backOff(failures++, error, signal);
        }
      }
    } finally {
      this.#isCatchingUp = false;
    }
  }
}
