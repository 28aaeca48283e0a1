import assert from "node:assert/strict";
import test from "node:test";
import { backend, connect, lose, makeStorage, meddleOnce } from "./support.js";

const readMe = (kingdom) => kingdom.request("GET", "/me");
const readThrice = (kingdom) => Promise.all([1, 2, 3].map(() => readMe(kingdom)));

async function comeBack(changes) {
  const storage = makeStorage();
  const ada = await connect({ storage }).kingdom.signUp({ name: "Ada" });
  const [[name, text]] = storage.items;
  storage.items.set(name, JSON.stringify({ ...JSON.parse(text), ...changes }));
  return { ada, storage, ...connect({ storage }) };
}

test("a sign-up whose answer is lost gets the same guest", async () => {
  const { kingdom, line } = connect();
  let first;
  meddleOnce(line, "/guests", async (answer) => ((first = await answer.json()), lose()));

  assert.equal((await kingdom.signUp({ name: "Ada" })).id, first.player.id);
});

test("a session outlasts a restart, and a second sign-up does not replace it", async () => {
  const { kingdom, ada } = await comeBack();

  assert.equal((await kingdom.signUp({ name: "Other" })).id, ada.id);
  assert.equal((await readMe(kingdom)).name, "Ada");
});

test("a refresh replaces a token that is still good, and gives the session", async () => {
  const { kingdom, ada } = await comeBack();

  const [first, second] = [await kingdom.refresh(), await kingdom.refresh()];

  assert.notEqual(second.token, first.token);
  assert.equal(second.player.id, ada.id);
  assert.equal(await connect().kingdom.refresh(), null);
});

for (const changes of [{ expires_at: "2020-01-01T00:00:00Z" }, { token: "refused" }]) {
  test(`requests share one refresh of ${JSON.stringify(changes)}`, async () => {
    const { kingdom, line } = await comeBack(changes);

    await readThrice(kingdom);

    assert.equal(line.find("/sessions").length, 1);
  });
}

test("a refresh that a proxy refuses keeps the session", async () => {
  const { kingdom, line, ada } = await comeBack({ token: "refused" });
  meddleOnce(line, "/sessions", () => new Response("Log in to the hotel.", { status: 401 }));

  await assert.rejects(readMe(kingdom), { status: 401 });
  assert.equal((await readMe(kingdom)).id, ada.id);
});

test("a player whose session has ended is not taken for the public", async () => {
  const { kingdom, line, ada } = await comeBack();
  await backend.request("DELETE", `/players/${ada.id}/tokens`);

  for (const _ of [1, 2]) await assert.rejects(readMe(kingdom), { status: 401 });

  assert.equal(await kingdom.getPlayer(), null);
  assert.ok(line.sent.every(({ headers }) => !headers["X-App"]));
});

test("signing out ends the session for another device too, although its answer is lost", async () => {
  const { kingdom, line, storage, ada } = await comeBack();
  const { refresh_token } = JSON.parse(...storage.items.values());
  const { kingdom: other } = connect();
  assert.equal((await other.signIn({ refresh_token })).id, ada.id);
  meddleOnce(line, "/me/token", lose);

  await kingdom.signOut();

  assert.equal(storage.items.size, 0);
  await assert.rejects(readMe(other), { status: 401 });
});

test("a function is asked once for each token", async () => {
  const { ada } = await comeBack();
  const tokens = [(await backend.request("POST", `/players/${ada.id}/tokens`)).token, "refused"];
  const { kingdom } = connect({ token: async () => tokens.pop() });

  assert.equal((await readThrice(kingdom))[2].id, ada.id);
});

test("a third party's client works with a player's access token", async () => {
  const { kingdom, ada } = await comeBack();
  await backend.request("PATCH", "/app", { public_api: true });
  try {
    const wanted = { name: "Other client", scope: "play" };
    const { token } = await kingdom.request("POST", "/me/access_tokens", wanted);

    assert.equal((await readMe(connect({ token }).kingdom)).id, ada.id);
  } finally {
    await backend.request("PATCH", "/app", { public_api: false });
  }
});
