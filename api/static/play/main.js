/** The play page: shows the screen that the address names. Start reading at client/api.js. */

import { Api } from "./client/api.js";
import { Problem } from "./client/problem.js";
import { button, fill, html, panel } from "./dom.js";
import { Guest } from "./guest.js";
import { LOBBY, locateGame, readRoute } from "./routes.js";
import { Rulebook } from "./rulebook.js";
import { showLobby } from "./screens/lobby.js";
import { showTable } from "./screens/table.js";
import { showWelcome } from "./screens/welcome.js";
import { LANGUAGES, explain, language, speak, words } from "./words.js";

const RENEWAL_CHECK_MS = 10 * 60 * 1000;

const api = new Api();
const guest = new Guest(api, document.body.dataset.app);
const root = document.querySelector("main");
let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const { gameId, inviteCode } = readRoute();
  api.language = language;
  drawFrame();
  try {
    if (!guest.player) {
      showWelcome({ root, guest, attempt, reopen: show }, Boolean(inviteCode));
    } else if (inviteCode) {
      const game = await api.joinByCode(inviteCode);
      signal.throwIfAborted();
      location.replace(locateGame(game.id));
    } else {
      const rules = new Rulebook(await api.getRules(signal));
      const page = { root, api, guest, rules, signal, attempt, report, reopen: show };
      await (gameId ? showTable(page, gameId) : showLobby(page));
    }
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Problem && error.status !== 401) showDeadEnd(error);
    else report(error);
  }
}

function drawFrame() {
  document.documentElement.lang = language;
  document.title = "Kingdom";
  root.replaceChildren(html("p", { class: "loading" }, words.loading));
  notify(null);
  const offer = ([code, { languageName }]) => {
    const choose = () => {
      speak(code);
      show();
    };
    return button(code, choose, { lang: code, "aria-pressed": code === language }, languageName);
  };
  fill(
    document.querySelector("nav"),
    guest.player && html("a", { href: LOBBY }, words.myGames),
    Object.entries(LANGUAGES).map(offer),
  );
}

function showDeadEnd(problem) {
  const retry = problem.isPassing && button("retry", show, { class: "primary" }, words.tryAgain);
  const { gameId, inviteCode } = readRoute();
  const content = panel(
    "dead-end",
    null,
    html("p", { role: "alert" }, explain(problem)),
    retry,
    (gameId || inviteCode) && html("p", {}, html("a", { href: LOBBY }, words.myGames)),
  );
  root.replaceChildren(html("div", { class: "column" }, content));
}

/** Do what the player asked for, one thing at a time, and tell them if it fails. */
async function attempt(work) {
  if (root.ariaBusy === "true") return;
  root.ariaBusy = "true";
  notify(null);
  try {
    await work();
  } catch (error) {
    report(error);
  } finally {
    root.ariaBusy = "false";
  }
}

function report(error) {
  if (error.name === "AbortError") return;
  if (error.status === 401) {
    guest.forget();
    history.replaceState(null, "", readRoute().inviteCode ? location.hash : LOBBY);
    show();
  }
  notify(explain(error));
  if (!(error instanceof Problem)) console.error(error);
}

function notify(text) {
  const dismiss = button("dismiss", () => notify(null), { "aria-label": words.dismiss }, "×");
  fill(document.querySelector(".notice"), text && [html("span", {}, text), dismiss]);
}

function renewToken() {
  guest.renewIfDue().catch((error) => error.isPassing || report(error));
}

addEventListener("hashchange", show);
setInterval(renewToken, RENEWAL_CHECK_MS);
renewToken();
show();
