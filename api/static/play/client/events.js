/** Reading Server-Sent Events from `fetch`, since `EventSource` can't send a credential. */

import { Problem } from "./problem.js";

// Three missed heartbeats. A connection that died in a tunnel gives no other sign.
const SILENCE_SECONDS = 45;

/** Yields each event's data, and ends when the server closes the stream or falls silent. */
export async function* readEvents(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const hangUp = () => reader.cancel().catch(() => {});
  let unread = "";
  try {
    while (true) {
      const watchdog = setTimeout(hangUp, SILENCE_SECONDS * 1000);
      const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
      if (done) return;
      const events = (unread + value).split("\n\n");
      unread = events.pop();
      for (const event of events) {
        const data = event.split("\n").filter((line) => line.startsWith("data:"));
        if (data.length) yield data.map((line) => line.slice("data:".length)).join("\n");
      }
    }
  } catch {
    throw Problem.unreachable();
  } finally {
    hangUp();
  }
}
