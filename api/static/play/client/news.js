/** One stream of the player's events, shared by whatever wants to know that something changed. */

// Some changes have no event, such as a new name or the next day's challenge.
const REFRESH_SECONDS = 30;

export class News extends EventTarget {
  #api;

  constructor(api) {
    super();
    this.#api = api;
  }

  /** Runs until `signal` is aborted. A new connection is news too, since some may have been missed. */
  async follow(signal) {
    const tell = (detail) => this.dispatchEvent(new CustomEvent("news", { detail }));
    const onConnection = (isConnected) => isConnected && tell(null);
    const refresh = () => document.hidden || tell(null);
    const timer = setInterval(refresh, REFRESH_SECONDS * 1000);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", refresh, { signal });
    for await (const event of this.#api.followEvents({ signal, onConnection })) tell(event);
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
