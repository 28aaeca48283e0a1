/**
 * One game, kept up to date. The log tells that something happened and the game tells how things
 * stand, so a client needs no rules of its own.
 */

import { backOff } from "./waiting.js";

export class LiveGame {
  log = [];
  isConnected = true;
  #api;
  #onChange;
  #isCatchingUp = false;

  constructor(api, game, onChange) {
    this.#api = api;
    this.game = game;
    this.#onChange = onChange;
  }

  /** Runs until the game ends or `signal` is aborted. `onProblem` gets what waiting won't cure. */
  async follow(signal, onProblem) {
    const onConnection = (isConnected) => {
      this.isConnected = isConnected;
      this.#onChange();
    };
    try {
      for await (const entry of this.#api.follow(this.game.id, { signal, onConnection })) {
        this.log.push(entry);
        if (entry.version === this.game.version) this.#onChange();
        // Not awaited, so that one request serves all the entries that arrive together.
        this.#catchUp(signal).catch(onProblem);
      }
    } catch (error) {
      onProblem(error);
    }
  }

  /** Answers can overtake each other, so only a newer game replaces the one we have. */
  accept(game) {
    if (game.version <= this.game.version) return;
    this.game = game;
    this.#onChange();
  }

  async play(actions) {
    try {
      this.accept(await this.#api.play(this.game, actions));
    } catch (error) {
      if (error.code === "stale_version") this.accept(await this.#api.getGame(this.game.id));
      throw error;
    }
  }

  async #catchUp(signal) {
    if (this.#isCatchingUp) return;
    this.#isCatchingUp = true;
    try {
      for (let failures = 0; this.game.version < this.log.at(-1).version;) {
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
