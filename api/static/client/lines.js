/** Reading a body while it arrives, for streams of events and for JSON Lines. */

import { failToReach } from "./problem.js";

// Three missed heartbeats. A connection that died in a tunnel gives no other sign.
const SILENCE_SECONDS = 45;

/** Yields each whole line. */
export async function* readLines(response, limit) {
  let unread = "";
  for await (const text of readText(response, limit)) {
    const lines = (unread + text).split("\n");
    unread = lines.pop();
    yield* lines;
  }
  if (unread) failToReach(new Error("The answer was cut short."));
}

export function canStream(response) {
  return Boolean(response.body?.getReader && globalThis.TextDecoder);
}

/** Yields the body piece by piece, or whole if `fetch` can't stream. */
export async function* readText(response, limit) {
  const wait = (promise) => limit.within(SILENCE_SECONDS, promise).catch(failToReach);
  if (!canStream(response)) return yield await wait(response.text());
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  try {
    for (let piece; !(piece = await wait(reader.read())).done;) {
      yield decoder.decode(piece.value, { stream: true });
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
