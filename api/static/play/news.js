/** One stream of the player's events, shared by whatever wants to know that something changed. */

// Some changes have no event, such as a new name or the next day's challenge.
const REFRESH_SECONDS = 30;

export class News extends EventTarget {
  #api;
  #player;
  #following = new AbortController();

  constructor(api) {
    super();
    this.#api = api;
  }

  /**
   * The stream stays open from one screen to the next, so that no event falls between two. A screen
   * that has just opened is told to read again, since it was not listening while it loaded.
   */
  async follow(player) {
    if (player === this.#player) return this.dispatchEvent(new CustomEvent("news"));
    this.#following.abort();
    const following = new AbortController();
    [this.#player, this.#following] = [player, following];
    try {
      if (player) await this.#read(following.signal);
    } catch (error) {
      if (!following.signal.aborted) this.follow(null);
      throw error;
    }
  }

  /** A new connection is news too, since a read may have failed while there was none. */
  async #read(signal) {
    const tell = (detail) => this.dispatchEvent(new CustomEvent("news", { detail }));
    const onConnection = (isConnected) => isConnected && tell(null);
    const refresh = () => document.hidden || tell(null);
    const timer = setInterval(refresh, REFRESH_SECONDS * 1000);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", refresh, { signal });
    const events = this.#api.events({ signal, onConnection, onGap: () => tell(null) });
    for await (const event of events) tell(event);
  }

  /** `read` runs after each event that `matters`, one call at a time and never once too few. */
  watch(matters, read, signal) {
    let [isReading, isStale] = [false, false];
    const refresh = async ({ detail: event }) => {
      if (event && !matters(event)) return;
      isStale = true;
      if (isReading) return;
      for (isReading = true; isStale && !signal.aborted;) {
        isStale = false;
        await read();
      }
      isReading = false;
    };
    this.addEventListener("news", refresh, { signal });
  }
}
