// A real server can't lose its history or fall silent on cue, so most of these use a pretended one.
import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { Kingdom } from "kingdom-client";
import { backend, faceBob, lose, meddleOnce, until, url } from "./support.js";

const refuse = (code) => Response.json({ code }, { status: 409 });

/** A game whose log is a string, with a letter for the time of each entry. */
async function pretend(t, letters) {
  const server = { letters, streams: [], delay: (answer) => answer };
  const write = (version) =>
    `data: ${JSON.stringify({ version, at: server.letters[version - 1] })}\n\n`;
  server.send = (version) => server.streams.at(-1).enqueue(Buffer.from(write(version)));
  const fetch = async (address, { method }) => {
    const { pathname, searchParams } = new URL(address);
    if (method === "POST") server.letters += "m";
    const { letters } = server;
    if (!/stream|log/.test(pathname)) {
      const answer = Response.json({ version: letters.length, letters, legal: [], my_seat: 0 });
      return method === "POST" ? answer : server.delay(answer);
    }
    const after = Number(searchParams.get("after"));
    if (after > letters.length) return refuse("history_changed");
    const results = [...letters].map((at, index) => ({ version: index + 1, at })).slice(after);
    if (pathname.endsWith("/log")) return Response.json({ results, next: null });
    const body = new ReadableStream({ start: (stream) => void server.streams.push(stream) });
    for (const { version } of results) server.send(version);
    return new Response(body);
  };
  const live = new Kingdom({ url, token: "any", fetch }).game("game");
  t.after(() => live.close());
  const shows = (all) =>
    live.game?.letters === all && live.log.map(({ at }) => at).join("") === all;
  while (server.streams.length === 0) await turn();
  return { server, live, shows };
}

for (const restored of ["a", "abc", "abcX", "aXYZW"]) {
  test(`the history abcd is replaced by ${restored}`, async (t) => {
    const { server, shows } = await pretend(t, "abcd");

    server.letters = restored;
    server.streams[0].close();

    await until(() => shows(restored));
  });
}

test("a move that the server answered and then lost is taken off the screen", async (t) => {
  const { server, live, shows } = await pretend(t, "ab");
  await live.play({ type: "end_turn" });

  server.letters = "ab";
  server.streams[0].error(new Error("The server has gone."));

  await until(() => shows("ab"));
});

test("a read that a move overtakes is discarded", async (t) => {
  const { server, live } = await pretend(t, "ab");
  let release;
  server.delay = (answer) => new Promise((done) => (release = () => done(answer)));
  server.letters = "abc";
  server.send(3);
  await until(() => release);

  await live.play({ type: "end_turn" });
  release();
  for (let count = 0; count < 20; count += 1) await turn();

  assert.equal(live.game.letters, "abcm");
});

test("a silent stream is replaced", { timeout: 20_000 }, async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { server, live, shows } = await pretend(t, "ab");
  server.letters = "abc";
  const states = new Set();

  for (let seconds = 0; seconds < 60; seconds += 1) {
    t.mock.timers.tick(1000);
    await turn();
    states.add(live.isConnected);
  }

  assert.deepEqual([shows("abc"), live.isConnected, states.has(false)], [true, true, true]);
});

test("a game that can't be read fails the loop", async () => {
  await assert.rejects(backend.game("nothing")[Symbol.asyncIterator]().next(), { status: 404 });
});

test("an event that happens before the stream opens is not missed", async () => {
  const { kingdom, line, id } = await faceBob();
  meddleOnce(line, "/stream", () => backend.request("POST", `/games/${id}/abort`).then(lose));

  for await (const { type } of kingdom.events()) if (type === "game.aborted") break;

  assert.equal(line.find("/stream").length, 1);
});

test("events go on after a gap, which is told of", async () => {
  const { kingdom, line, id } = await faceBob();
  meddleOnce(line, "/stream", (answer) => (answer.body.cancel(), refuse("history_changed")));
  let aborting;
  const onGap = () => (aborting = backend.request("POST", `/games/${id}/abort`));

  for await (const { type } of kingdom.events({ onGap })) if (type === "game.aborted") break;

  assert.equal((await aborting).status, "aborted");
});
