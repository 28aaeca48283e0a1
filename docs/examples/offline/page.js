import { listScenarios, upload } from "./upload.js";

const settings = new URLSearchParams(location.search);
const server = settings.get("server") ?? "http://127.0.0.1:8000";
const app = settings.get("app") ?? "demo";
const find = (id) => document.getElementById(id);
const say = (text) => (find("status").textContent = text);
const recallList = (name) => JSON.parse(localStorage.getItem(name) ?? "[]");
const storeList = (name, list) => localStorage.setItem(name, JSON.stringify(list));
const INSTALL_MS = 15_000;
let isUnderWay = false;

// The engine's files are kept only if the service worker is in charge when they are loaded.
const patience = new Promise((resolve) => setTimeout(resolve, INSTALL_MS, false));
find("uncached").hidden = await Promise.race([keepFiles().catch(() => false), patience]);
const worker = new Worker(`worker.js?${new URLSearchParams({ server })}`, { type: "module" });
worker.onerror = () => say("The engine could not be loaded. Check the connection, and reload.");

/** Whether a service worker has taken charge. Many web views have none, or refuse to start one. */
async function keepFiles() {
  if (navigator.serviceWorker.controller) return true;
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const keeper = registration.active ?? registration.waiting ?? registration.installing;
  while (!["activated", "redundant"].includes(keeper.state)) {
    await new Promise((resolve) => (keeper.onstatechange = resolve));
  }
  return keeper.state === "activated";
}

function call(...request) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(request, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) =>
      data.error ? reject(new Error(data.error.detail)) : resolve(data.result);
  });
}

/** Takes no other input until the work is done, and shows why if it fails. */
async function run(work) {
  find("controls").disabled = true;
  await work().catch((error) => say(error.message));
  find("controls").disabled = false;
}

/** Changes the game, lets the bots answer, and saves after each of the two. */
function change(...request) {
  return run(async () => {
    for (const step of [request, ["play_bots"]]) {
      await call(...step);
      localStorage.setItem("game", await call("save"));
    }
    const { turn, result } = await call("view", null);
    if (result) keepForUpload(localStorage.getItem("game"));
    const hasActed = (await call("log", 0)).some(({ to }) => to);
    isUnderWay = hasActed && !result;
    show(await call("view", turn?.seat ?? null));
  });
}

/** The new game takes the saved one's place. A web view may have no `confirm`, so a dialog asks. */
function startGame(...request) {
  if (!isUnderWay) return change(...request);
  find("give-up").onclick = () => change(...request);
  find("replace").showModal();
}

function keepForUpload(saved) {
  if (saved === localStorage.getItem("uploaded")) return;
  storeList("finished", [...new Set([...recallList("finished"), saved])]);
  showUpload();
}

/** In the order of play, since a scenario's stars unlock the next. One that is refused is kept. */
async function uploadAll() {
  const outcomes = [];
  for (const saved of recallList("finished")) {
    try {
      const game = await upload(server, app, saved);
      localStorage.setItem("uploaded", saved);
      storeList(
        "finished",
        recallList("finished").filter((other) => other !== saved),
      );
      showUpload();
      if (game.scenario) await fetchScenarios();
      outcomes.push(`The server has checked it, and keeps it as game ${game.id}.`);
    } catch (error) {
      // Only a refusal concerns this one game.
      if (!error.status || error.isPassing) throw error;
      outcomes.push(`One game stays on this device: ${error.message}`);
    }
  }
  say(outcomes.join(" "));
}

function showUpload() {
  const { length } = recallList("finished");
  find("upload").hidden = length === 0;
  find("upload").textContent = `Add ${length === 1 ? "it" : `all ${length}`} to my games`;
  find("waiting").textContent = length ? `Finished games that wait on this device: ${length}.` : "";
}

function makeButton(text, onclick, properties = {}) {
  return Object.assign(
    document.createElement("button"),
    { textContent: text, onclick },
    properties,
  );
}

function show(view, chosen = view.legal.find((option) => option.to.length)) {
  const play = (option, to) => change("play", view.my_seat, [{ ...option, to }]);
  const buttons = view.legal.map((option) => {
    const label = [option.tile ?? option.type.replace("_", " "), option.from].join(" ").trim();
    const onclick = () => (option.to.length ? show(view, option) : play(option, null));
    return makeButton(label, onclick, { ariaPressed: option === chosen });
  });
  find("options").replaceChildren(...buttons);
  drawBoard(view, chosen?.to ?? [], (hex) => play(chosen, hex));
  find("story").textContent =
    recallList("scenarios").find(({ slug }) => slug === view.scenario)?.text ?? "";
  say(describe(view));
}

function drawBoard(view, allowed, choose) {
  const owners = new Map(view.seats.flatMap((s) => s.settlements.map((hex) => [hex, s.seat + 1])));
  const rows = view.board.map((letters, index) => {
    const hexes = [...letters].map((letter, column) => {
      const hex = String.fromCharCode(65 + column) + (index + 1);
      const properties = { title: hex, className: letter, disabled: !allowed.includes(hex) };
      const town = "KLN".includes(letter) ? letter : "";
      return makeButton(owners.get(hex) ?? town, () => choose(hex), properties);
    });
    const row = document.createElement("div");
    row.append(...hexes);
    return row;
  });
  find("board").replaceChildren(...rows);
}

function describe({ turn, result, running_result: soFar, setup, stars }) {
  const tellGold = ({ seats }) => `Gold: ${seats.map((seat) => seat.gold).join(" to ")}.`;
  if (result) return `The game is over. ${tellGold(result)} ${drawStars(stars)}`;
  const goals = `The goal cards are ${setup.goals.join(", ")}. ${soFar ? tellGold(soFar) : ""}`;
  return `Player ${turn.seat + 1} has ${turn.builds_left} to build on ${turn.terrain}. ${goals}`;
}

function drawStars(count) {
  return Number.isInteger(count) ? "★".repeat(count).padEnd(3, "☆") : "";
}

/** They are kept on the device. The server unlocks one when a game with a star is uploaded. */
async function fetchScenarios() {
  storeList("scenarios", await listScenarios(server, app));
  showScenarios();
}

function showScenarios() {
  const buttons = recallList("scenarios").map((scenario) => {
    const label = `${scenario.name} ${scenario.locked ? "(locked)" : drawStars(scenario.best?.stars)}`;
    const start = () => startGame("from_scenario", scenario, "You");
    return makeButton(label, start, { disabled: scenario.locked });
  });
  find("scenarios").replaceChildren(...buttons);
}

const AGAINST_BOT = [{ player: "You" }, { bot: "casual" }];
find("against-bot").onclick = () => startGame("new", AGAINST_BOT);
find("pass-and-play").onclick = () => startGame("new", [{ player: "One" }, { player: "Two" }]);
find("fetch").onclick = () => run(fetchScenarios);
find("upload").onclick = () => run(uploadAll);

showUpload();
showScenarios();
const saved = localStorage.getItem("game");
await (saved ? change("load", saved) : change("new", AGAINST_BOT));
