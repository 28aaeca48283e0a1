/**
 * Which tab may keep streams open: the one that the player used last.
 *
 * Over HTTP/1.1, all tabs share six connections to a server. If each tab kept its two streams,
 * three tabs would leave none for a move.
 */

let thisTab;

/** It is aborted when another tab comes to the front. Outside a browser there is none. */
export function getFrontSignal() {
  if (!globalThis.document || !globalThis.BroadcastChannel) return null;
  return (thisTab ??= new FrontTab()).signal;
}

class FrontTab {
  #channel = new BroadcastChannel("kingdom.front-tab");
  #turn;

  constructor() {
    this.#channel.onmessage = () => this.#turn.abort();
    for (const type of ["focus", "pointerdown", "keydown"]) {
      addEventListener(type, () => this.signal.aborted && this.#claim());
    }
    this.#claim();
  }

  get signal() {
    return this.#turn.signal;
  }

  #claim() {
    this.#turn = new AbortController();
    this.#channel.postMessage("claimed");
  }
}
