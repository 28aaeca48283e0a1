/**
 * Who is playing: a guest of the app, whose refresh token this browser keeps for a year.
 *
 * All tabs share one guest. So each reads the storage before it writes, and takes turns under a lock.
 */

import { recall, remember } from "./storage.js";

const MARGIN_MS = 60 * 1000;

export class Guest {
  #api;
  #app;

  constructor(api, app) {
    this.#api = api;
    this.#app = app;
    api.connection.findToken = (isRefused) => this.#findToken(isRefused);
  }

  /** `{id, name}`, or undefined before signing up. */
  get player() {
    return this.#kept?.player;
  }

  /** If another tab has signed up meanwhile, this one joins that guest. */
  signUp(name) {
    return this.#takeTurn(async () => {
      if (this.#kept) return;
      try {
        const session = await this.#api.signUp(this.#app, name);
        // A tab can get the lock before it sees what the last holder stored. Its guest is then spare.
        if (this.#kept) await this.#api.eraseMe(session.token);
        else this.#keep(session);
      } catch (error) {
        // Here both mean that the app is missing or closed, which is nothing the player did.
        if (["not_found", "forbidden"].includes(error.code)) error.code = "no_guests";
        throw error;
      }
    });
  }

  /** An operator or another tab may have renamed them. */
  learn({ id, name }) {
    if (id === this.player?.id) this.#keep({ ...this.#kept, player: { ...this.player, name } });
  }

  async erase() {
    const { player } = this;
    await this.#api.eraseMe();
    if (this.player?.id === player.id) this.#keep(null);
  }

  async #findToken(isRefused) {
    const seen = this.#kept;
    const isGood = Date.parse(seen?.expires_at) > Date.now() + MARGIN_MS;
    if (seen && (isRefused || !isGood)) await this.#takeTurn(() => this.#renew(seen));
    return this.#kept?.token ?? null;
  }

  async #renew(seen) {
    const isCurrent = () => this.#kept?.token === seen.token;
    if (!isCurrent()) return;
    try {
      const fresh = await this.#api.refresh(seen.refresh_token);
      if (isCurrent()) this.#keep({ ...seen, ...fresh });
    } catch (error) {
      // Only the server's own word on what is stored now makes this browser forget a guest.
      if (![400, 401].includes(error.status)) throw error;
      if (isCurrent()) this.#keep(null);
    }
  }

  /** Plain HTTP has no locks. Reading just before writing then has to do. */
  #takeTurn(work) {
    return navigator.locks?.request(`kingdom.guest.${this.#app}`, work) ?? work();
  }

  get #kept() {
    return recall(`guest.${this.#app}`);
  }

  #keep(session) {
    remember(`guest.${this.#app}`, session);
  }
}
