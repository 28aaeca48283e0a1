/** Following a game's log or a player's events: by a stream if that works, or else by polling. */

import { getFrontSignal } from "./front-tab.js";
import { readLines } from "./lines.js";
import { failToReach, parseJson } from "./problem.js";
import { Limit, backOff, sleep, throwIfAborted } from "./waiting.js";

const PAGE = 100;
const POLL_SECONDS = 2;

export async function* followEvents(connection, { after = "now", onGap, ...options } = {}) {
  const source = { stream: "/events/stream", list: "/events", findAfter: () => after };
  for (let hasGap = false; ; hasGap = true, after = "now") {
    try {
      for await (const { results, cursor } of follow(connection, source, options)) {
        after = cursor;
        // Only once there is a new cursor, so that nothing falls between the user's reads and it.
        if (hasGap) onGap?.();
        hasGap = false;
        yield* results;
      }
    } catch (error) {
      if (options.signal?.aborted) return;
      if (!["history_changed", "cursor_expired"].includes(error.code)) throw error;
    }
  }
}

/**
 * Yields pages of what comes after `source.findAfter()`. It connects again for as long as it takes,
 * and tells `onConnection` whenever it gains or loses the connection.
 */
export async function* follow(connection, source, { signal, onConnection }) {
  let [failures, wasConnected] = [0, null];
  const tell = (isConnected) => {
    if (isConnected) failures = 0;
    if (isConnected !== wasConnected) onConnection?.((wasConnected = isConnected));
  };
  while (true) {
    let front = null;
    try {
      // A page comes before each stream, since only a page can say that there is nothing more.
      const query = { after: source.findAfter(), limit: PAGE };
      const page = await connection.ask("GET", source.list, { query, signal, retries: 0 });
      yield page;
      front = getFrontSignal();
      if (connection.canStream && !front?.aborted) {
        yield* stream(connection, source, new Limit(signal, front), () => tell(true));
        await backOff(0, null, signal);
      } else {
        tell(true);
        if (!page.next) await sleep(POLL_SECONDS, signal);
      }
    } catch (error) {
      throwIfAborted(signal);
      if (!error.isPassing) throw error;
      if (!front?.aborted) tell(false);
      await backOff(failures++, error, signal);
    }
  }
}

async function* stream(connection, source, limit, onOpen) {
  try {
    const query = { after: source.findAfter() };
    const response = await connection.open("GET", source.stream, { query }, limit);
    onOpen();
    // Each event of a Kingdom server has one line of data.
    for await (const line of readLines(response, limit)) {
      if (!line.startsWith("data:")) continue;
      const item = parseJson(line.slice("data:".length)) ?? failToReach();
      yield { results: [item], cursor: item.cursor };
    }
  } finally {
    limit.end();
  }
}
