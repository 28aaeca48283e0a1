import { setTimeout as sleep } from "node:timers/promises";
import { Kingdom } from "kingdom-client";

export const url = process.env.URL;
export const backend = new Kingdom({ url, token: process.env.KEY });
export const build = (to) => ({ type: "build", to });
export const END_TURN = { type: "end_turn" };

/** Like React Native's, it answers later. */
export function makeStorage(items = new Map()) {
  return {
    items,
    getItem: (key) => sleep(1).then(() => items.get(key) ?? null),
    setItem: (key, text) => sleep(2).then(() => items.set(key, text)),
    removeItem: (key) => sleep(1).then(() => items.delete(key)),
  };
}

/** A client whose requests are noted in `line.sent`, and pass through `line.meddle`. */
export function connect(options) {
  const line = { sent: [], meddle: (request, send) => send() };
  line.find = (end) => line.sent.filter(({ path }) => path.endsWith(end));
  const spy = async (address, init) => {
    const path = new URL(address).pathname.replace("/api/v1", "");
    line.sent.push({ ...init, path, body: init.body && JSON.parse(init.body) });
    return line.meddle(line.sent.at(-1), () => fetch(address, init));
  };
  return { line, kingdom: new Kingdom({ url, app: "demo", fetch: spy, ...options }) };
}

/** The next such request reaches the server, and `then` makes what the client gets of it. */
export function meddleOnce(line, end, then) {
  let isDone = false;
  line.meddle = (request, send) => {
    if (isDone || !request.path.endsWith(end)) return send();
    isDone = true;
    return send().then(then);
  };
}

export const lose = () => Promise.reject(new TypeError("The answer is lost."));

/** Ada is to build on grass, such as K8, L8 and K9. Bob plays through the app's key. */
export async function faceBob(options) {
  const { kingdom, line } = connect(options);
  const ada = await kingdom.signUp({ name: "Ada" });
  const bob = `bob-of-${ada.id}`;
  await backend.request("PUT", `/players/${bob}`, { name: "Bob" });
  const { id } = await backend.request("POST", "/games", {
    seats: [{ player: ada.id }, { player: bob }],
    setup: { preset: "first_game", cards: ["grass", "desert", "grass", "desert"] },
  });
  const playAs = (player) => (actions) =>
    backend.request(
      "POST",
      `/games/${id}/actions`,
      { actions },
      { headers: { "X-Player": player } },
    );
  const readBuilt = async () => (await backend.request("GET", `/games/${id}`)).seats[0].settlements;
  return { kingdom, line, id, ada, bob, readBuilt, playElsewhere: playAs(ada.id) };
}

export async function until(isSo) {
  for (const end = Date.now() + 30_000; !(await isSo()); await sleep(5)) {
    if (Date.now() > end) throw new Error(`It never came about that ${isSo}`);
  }
}
