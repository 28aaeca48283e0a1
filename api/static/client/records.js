/** Reading the export of ended games, which may be far too large to hold, a line at a time. */

import { readLines } from "./lines.js";
import { failToReach, parseJson } from "./problem.js";
import { Limit, backOff, throwIfAborted } from "./waiting.js";

/** A broken download goes on after its last whole line. */
export async function* readRecords(connection, { finished_after, signal } = {}) {
  for (let failures = 0; ; failures += 1) {
    const limit = new Limit(signal);
    try {
      const request = { query: { finished_after } };
      const response = await connection.open("GET", "/records", request, limit);
      for await (const line of readLines(response, limit)) {
        const record = parseJson(line) ?? failToReach();
        [finished_after, failures] = [record.finished_at, 0];
        yield record;
      }
      return;
    } catch (error) {
      throwIfAborted(signal);
      if (!error.isPassing || failures >= connection.retries) throw error;
      await backOff(failures, error, signal);
    } finally {
      limit.end();
    }
  }
}
