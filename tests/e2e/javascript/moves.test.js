import assert from "node:assert/strict";
import test from "node:test";
import { END_TURN, build, connect, faceBob } from "./support.js";
import { makeStorage, meddleOnce, until } from "./support.js";

async function open(t, kingdom, id) {
  const live = kingdom.game(id);
  t.after(() => live.close());
  await live.ready;
  return live;
}

const listSizes = (line) => line.find("/actions").map(({ body }) => body.actions.length);

test("builds show at once, and those made meanwhile go in one request", async (t) => {
  const { kingdom, line, id, readBuilt } = await faceBob();
  const live = await open(t, kingdom, id);

  const answers = [build("K8"), build("L8"), build("K9"), END_TURN].map((each) => live.play(each));

  assert.deepEqual(live.game.seats[0].settlements, ["K8", "L8", "K9"]);
  assert.deepEqual(live.confirmed.seats[0].settlements, []);
  assert.equal((await Promise.all(answers))[3].turn.seat, 1);
  assert.deepEqual(
    [listSizes(line), await readBuilt()],
    [
      [1, 3],
      ["K8", "L8", "K9"],
    ],
  );
});

test("the hexes that it foresees are the server's, through a whole game", async () => {
  const { kingdom } = connect();
  const seats = [{ player: (await kingdom.signUp({ name: "Ada" })).id }, { bot: "easy" }];
  const live = kingdom.game((await kingdom.request("POST", "/games", { seats })).id);
  const pick = ({ legal }) => legal.find(({ tile, type }) => !tile && type !== "undo");
  let compared = 0;

  for await (const game of live) {
    const option = pick(game);
    if (!option) continue;
    const answer = live.play({
      type: option.type,
      to: option.to.at(game.version % option.to.length),
    });
    const [foreseen, real] = [pick(live.game), pick(await answer)];
    if (foreseen) assert.deepEqual(foreseen, real, `at version ${game.version}, ${++compared}`);
  }

  assert.ok(compared > 20);
  assert.equal(live.log.length, live.game.version);
});

for (const [to, code] of [
  ["K8", "occupied"],
  ["nowhere", "invalid_request"],
]) {
  test(`${code} drops the later actions, and keeps the earlier ones`, async (t) => {
    const { kingdom, id, readBuilt } = await faceBob();
    const live = await open(t, kingdom, id);

    const answers = ["K8", "L8", to, "K9"].map((hex) => live.play(build(hex)));

    const codes = (await Promise.allSettled(answers)).map(({ reason }) => reason?.code);
    assert.deepEqual(codes, [undefined, undefined, code, code]);
    assert.deepEqual(await readBuilt(), ["K8", "L8"]);
    assert.deepEqual(live.game.seats[0].settlements, ["K8", "L8"]);
  });
}

test("an action that draws a card ends its request", async (t) => {
  const { kingdom, id } = await faceBob();
  const live = await open(t, kingdom, id);

  const turn = live.play(build("K8"), build("L8"), build("K9"), END_TURN, build("J9"));

  await assert.rejects(turn, { code: "not_your_turn" });
  assert.equal(live.game.turn.seat, 1);
});

test("a move is sent again even where no other request is", async (t) => {
  const { kingdom, line, id } = await faceBob({ retries: 0 });
  const live = await open(t, kingdom, id);
  meddleOnce(
    line,
    "/actions",
    () => new Response("", { status: 429, headers: { "Retry-After": 1 } }),
  );

  assert.deepEqual((await live.play(build("K8"))).seats[0].settlements, ["K8"]);
});

test("after a restart, the move under way and those behind it are played once", async (t) => {
  const storage = makeStorage();
  const { kingdom, line, id, readBuilt } = await faceBob({ storage });
  const before = await open(t, kingdom, id);
  let resume;
  meddleOnce(line, "/actions", (answer) => new Promise((done) => (resume = () => done(answer))));
  const answers = ["K8", "L8", "K9"].map((hex) => before.play(build(hex)));
  await until(() => resume && [...storage.items.values()].join().includes("K9"));

  const after = connect({ storage: makeStorage(new Map(storage.items)) });
  const live = await open(t, after.kingdom, id);

  assert.deepEqual(live.game.seats[0].settlements, ["K8", "L8", "K9"]);
  assert.deepEqual(listSizes(after.line), [1, 2]);
  // The first client may as well be another tab, which goes on with the same keys.
  resume();
  await Promise.all(answers);
  assert.deepEqual(await readBuilt(), ["K8", "L8", "K9"]);
  await until(() => storage.items.size === 1);
});

test("what a slow loop plays on an old board is refused", async () => {
  const { kingdom, id, playElsewhere, readBuilt } = await faceBob();
  const live = kingdom.game(id);

  for await (const game of live) {
    await playElsewhere([build("L8")]);
    await until(() => live.game.version > game.version);
    await assert.rejects(live.play(build("K8")), { code: "stale_version" });
    break;
  }

  assert.deepEqual(await readBuilt(), ["L8"]);
});

test("an answer that is older than the screen is ignored", async (t) => {
  const { kingdom, id } = await faceBob();
  const live = await open(t, kingdom, id);
  const old = live.game;

  await live.play(build("K8"));
  live.accept(old);

  assert.deepEqual(live.game.seats[0].settlements, ["K8"]);
});
