/** Waiting between attempts. */

const FIRST_SECONDS = 0.4;
const LONGEST_SECONDS = 8;

/** Rejects as soon as `signal` is aborted. */
export function sleep(seconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", stop);
      resolve();
    }, seconds * 1000);
    signal?.addEventListener("abort", stop, { once: true });
  });
}

/** Doubles with each failure. Chance spreads out the clients that one outage cut off together. */
export function backOff(failures, problem, signal) {
  const most = Math.min(FIRST_SECONDS * 2 ** failures, LONGEST_SECONDS);
  return sleep(Math.max(most * (0.5 + Math.random() / 2), problem?.retryAfter ?? 0), signal);
}
