/** Waiting, and giving up. React Native has only the oldest parts of `AbortSignal`. */

const FIRST_SECONDS = 0.4;
const LONGEST_SECONDS = 8;

export function throwIfAborted(signal) {
  if (!signal?.aborted) return;
  throw signal.reason ?? Object.assign(new Error("It was aborted."), { name: "AbortError" });
}

/** A signal that is aborted with any of the given ones, or when its time runs out. */
export class Limit {
  #controller = new AbortController();
  #signals;
  signal = this.#controller.signal;

  constructor(...signals) {
    this.#signals = signals.filter(Boolean);
    for (const signal of this.#signals) signal.addEventListener("abort", this.end);
    if (this.#signals.some((signal) => signal.aborted)) this.end();
  }

  /** Rejects if the signal is aborted, or time runs out. An aborted `fetch` may never settle. */
  within(seconds, promise) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(this.end, seconds * 1000);
      const settle = (how) => (outcome) => {
        clearTimeout(timer);
        this.signal.removeEventListener("abort", giveUp);
        how(outcome);
      };
      const giveUp = () => settle(reject)(new Error("It took too long, or was aborted."));
      this.signal.addEventListener("abort", giveUp);
      Promise.resolve(promise).then(settle(resolve), settle(reject));
      if (this.signal.aborted) giveUp();
    });
  }

  end = () => {
    for (const signal of this.#signals) signal.removeEventListener("abort", this.end);
    this.#controller.abort();
  };
}

/** Rejects as soon as `signal` is aborted. */
export async function sleep(seconds, signal) {
  throwIfAborted(signal);
  await new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, seconds * 1000);
    signal?.addEventListener("abort", wake);
  });
  throwIfAborted(signal);
}

/** Doubles with each failure. Chance spreads out the clients that one outage cut off together. */
export function backOff(failures, problem, signal) {
  const most = Math.min(FIRST_SECONDS * 2 ** failures, LONGEST_SECONDS);
  return sleep(Math.max(most * (0.5 + Math.random() / 2), problem?.retryAfter ?? 0), signal);
}
