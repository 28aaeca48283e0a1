/** JSON values in the user's storage, which is like `localStorage` but may be asynchronous. */

import { parseJson } from "./problem.js";

export class Store {
  #storage;
  #last = Promise.resolve();

  constructor(storage) {
    this.#storage = storage ?? keepInMemory();
  }

  async read(name) {
    return parseJson(await this.#inOrder(() => this.#storage.getItem(`kingdom.${name}`)));
  }

  /** With null, it removes the value. */
  write(name, value) {
    const [key, text] = [`kingdom.${name}`, JSON.stringify(value)];
    return this.#inOrder(() =>
      value === null ? this.#storage.removeItem(key) : this.#storage.setItem(key, text),
    );
  }

  /** A slow write must not land on top of a later one. */
  #inOrder(work) {
    return (this.#last = this.#last.then(work, work));
  }
}

function keepInMemory() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, text) => items.set(key, text),
    removeItem: (key) => items.delete(key),
  };
}
