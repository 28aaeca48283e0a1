/** Who is playing: a guest of the app, whose token this browser keeps and renews. */

import { recall, remember } from "./storage.js";

const HOUR = 60 * 60 * 1000;

export class Guest {
  #api;
  #app;
  #kept = null;

  constructor(api, app) {
    this.#api = api;
    this.#app = app;
    const kept = recall(`guest.${app}`);
    if (Date.parse(kept?.expires_at) > Date.now()) this.#keep(kept);
  }

  /** `{id, name}`, or undefined before signing up. */
  get player() {
    return this.#kept?.player;
  }

  async signUp(name) {
    try {
      this.#keep({ ...(await this.#api.signUp(this.#app, name)), renewed: Date.now() });
    } catch (error) {
      // Here both mean that the app is missing or closed, which is nothing the player did.
      if (["not_found", "forbidden"].includes(error.code)) error.code = "no_guests";
      throw error;
    }
  }

  /** A guest has no password, so a token that expires takes their games with it. */
  async renewIfDue() {
    if (!this.#kept || Date.now() - this.#kept.renewed < HOUR) return;
    const fresh = await this.#api.renewToken();
    this.#keep({ ...this.#kept, ...fresh, renewed: Date.now() });
  }

  forget() {
    this.#keep(null);
  }

  #keep(guest) {
    this.#kept = guest;
    this.#api.token = guest?.token ?? null;
    remember(`guest.${this.#app}`, guest);
  }
}
