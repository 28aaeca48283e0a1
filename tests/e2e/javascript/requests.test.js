import assert from "node:assert/strict";
import test from "node:test";
import { Kingdom, Problem } from "kingdom-client";
import { backend, connect, faceBob, lose, meddleOnce, url } from "./support.js";

test("a list goes through every page, and a creation whose answer is lost happens once", async () => {
  const { kingdom, line, id, ada } = await faceBob();
  const create = () => kingdom.request("POST", "/games", { seats: [{ player: ada.id }, {}] });
  meddleOnce(line, "/games", lose);
  const made = [id, (await create()).id, (await create()).id];

  const listed = [];
  const query = { limit: 1, status: ["waiting", "active"], updated_after: new Date(0), open: null };
  for await (const game of kingdom.list("/games", query)) listed.push(game.id);

  assert.deepEqual(listed.sort(), made.sort());
});

test("a hint is waited for, and a picture is text", async () => {
  const { kingdom, id } = await faceBob();
  const ada = await kingdom.getPlayer();
  const game = await kingdom.request("POST", "/games", {
    seats: [{ player: ada.id }, { bot: "easy" }],
  });

  assert.equal((await kingdom.request("GET", `/games/${game.id}/hint`)).status, "ready");
  assert.match(await kingdom.request("get", `/games/${id}/board.svg`), /^<svg/);
});

test("every failure is a Problem with a code", async () => {
  const page = (status) =>
    new Response("<html>", { status, headers: { "Content-Type": "text/html" } });
  const json = (text) => new Response(text, { headers: { "Content-Type": "application/json" } });
  const failures = [
    [lose, "unreachable"],
    [() => page(502), "unavailable"],
    [() => page(200), "unreachable"],
    [() => json('{"id'), "unreachable"],
    [() => json(""), "unreachable"],
    [(request, send) => send(), "not_found"],
  ];
  for (const [meddle, code] of failures) {
    const { kingdom, line } = connect({ token: process.env.KEY, retries: 0 });
    line.meddle = meddle;

    const error = await kingdom.request("GET", "/players/nobody").catch((error) => error);

    assert.deepEqual([error instanceof Problem, error.code], [true, code]);
  }
});

test("a lost answer neither makes a second key nor fails a deletion", async () => {
  const { kingdom, line } = connect({ token: process.env.KEY });
  meddleOnce(line, "/app/keys", lose);
  await assert.rejects(kingdom.request("POST", "/app/keys", { name: "Lost" }), { status: 0 });
  const { results } = await backend.request("GET", "/app/keys");
  assert.equal(results.filter(({ name }) => name === "Lost").length, 1);

  await backend.request("PUT", "/players/brief", { name: "Brief" });
  meddleOnce(line, "/players/brief", lose);
  assert.equal(await kingdom.request("DELETE", "/players/brief"), null);
});

test("an aborted request is not sent again", async () => {
  const [{ kingdom, line }, stop] = [connect(), new AbortController()];
  line.meddle = () => (stop.abort(), lose());

  await assert.rejects(kingdom.request("GET", "/me", {}, { signal: stop.signal }), {
    name: "AbortError",
  });
  assert.equal(line.sent.length, 1);
});

test("an address may be untidy, but must be one", async () => {
  for (const untidy of [`${url}/`, ` ${url}/api/v1/`, new URL(url)]) {
    await new Kingdom({ url: untidy, token: `${process.env.KEY}\n` }).request("GET", "/app");
  }
  assert.throws(() => new Kingdom({ url: "localhost:8000" }), /must begin with http/);
});

test("the public reads records with no credential, and a broken download is resumed", async (t) => {
  await backend.request("PATCH", "/app", { public_api: true });
  t.after(() => backend.request("PATCH", "/app", { public_api: false }));
  const [{ ada, bob }, ended, finished_after] = [await faceBob(), [], new Date()];
  for (const _ of [1, 2, 3]) {
    const table = { seats: [{ player: ada.id }, { player: bob }], visibility: "public" };
    const { id } = await backend.request("POST", "/games", table);
    ended.push((await backend.request("POST", `/games/${id}/abort`)).id);
  }
  const { kingdom, line } = connect();
  meddleOnce(line, "/records", async (answer) => new Response((await answer.text()).slice(0, -9)));

  const read = [];
  for await (const { id } of kingdom.records({ finished_after })) read.push(id);

  assert.deepEqual([read, line.sent.length], [ended, 2]);
});
