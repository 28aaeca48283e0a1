// A runtime without the newer parts of the web platform, and whose `fetch` can't stream.
import assert from "node:assert/strict";
import test from "node:test";
import { backend, build, faceBob } from "./support.js";

test("it plays, and polls", async () => {
  const realFetch = fetch;
  globalThis.fetch = async (address, { signal, ...init }) => {
    assert.doesNotMatch(address, /stream/);
    const answer = await realFetch(address, init);
    const [{ ok, status, headers }, text] = [answer, await answer.text()];
    return { ok, status, headers, text: async () => text };
  };
  for (const name of ["crypto", "BroadcastChannel", "TextDecoderStream"]) delete globalThis[name];
  for (const name of ["any", "timeout"]) delete AbortSignal[name];
  delete AbortSignal.prototype.throwIfAborted;
  const { kingdom, line, id } = await faceBob();
  const live = kingdom.game(id);

  await live.play(build("K8"));
  await backend.request("POST", `/games/${id}/abort`);
  await live.done;

  assert.deepEqual([live.game.status, live.game.seats[0].settlements], ["aborted", ["K8"]]);
  assert.equal(line.find("/stream").length, 0);
  // The server ignores so short a key, which could otherwise be guessed to get the session.
  assert.ok(line.find("/guests")[0].headers["Idempotency-Key"].length < 32);
});
