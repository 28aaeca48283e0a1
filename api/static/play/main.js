/** The play page: shows the screen that the address names. */

import { Kingdom, Problem } from "../client/index.js";
import { announce } from "./announcements.js";
import { button, fill, html, panel } from "./dom.js";
import { News } from "./news.js";
import { notify, tellOfTrouble } from "./notice.js";
import { explain } from "./problems.js";
import { Push } from "./push.js";
import { ACCOUNT, FRIENDS, LOBBY, readRoute } from "./routes.js";
import { Rulebook } from "./rulebook.js";
import { drawErasure, showAccount } from "./screens/account.js";
import { showChallenge } from "./screens/challenge.js";
import { showFriends } from "./screens/friends.js";
import { showInvite } from "./screens/invite.js";
import { showLadder, showRatings } from "./screens/ladder.js";
import { showLobby } from "./screens/lobby.js";
import { showPlayer } from "./screens/player.js";
import { showReplay, showTable } from "./screens/table.js";
import { showTournament } from "./screens/tournament.js";
import { showWatch } from "./screens/watch.js";
import { showWelcome } from "./screens/welcome.js";
import { Search } from "./search.js";
import { ignoreSlips } from "./slips.js";
import { storage } from "./storage.js";
import { LANGUAGES, keepTimeBy, language, speak, words } from "./words.js";

const SCREENS = new Map([
  ["account", showAccount],
  ["challenges", showChallenge],
  ["friends", showFriends],
  ["games", showTable],
  ["invites", showInvite],
  ["ladders", showLadder],
  ["players", showPlayer],
  ["ratings", showRatings],
  ["replays", showReplay],
  ["tournaments", showTournament],
  ["watch", showWatch],
]);

const api = new Kingdom({
  url: location.origin,
  app: document.body.dataset.app,
  storage,
  // Someone is looking at the screen, and would rather be told than kept waiting for longer.
  retries: 4,
  onTrouble: tellOfTrouble,
});
const news = new News(api);
const push = new Push(api);
const search = new Search({ api, news, attempt, report });
const root = document.querySelector("main");
let visit = new AbortController();
let shownTo;

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [screen, ...names] = readRoute();
  api.language = language;
  shownTo = await findPlayerId();
  if (signal.aborted) return;
  drawFrame();
  try {
    if (!shownTo) {
      news.follow(null);
      search.forget();
      showWelcome({ root, api, attempt, reopen: show }, screen === "invites");
    } else {
      const get = (path) => api.request("GET", path, {}, { signal });
      const [catalogue, me] = await Promise.all([get("/rules"), get("/me")]);
      const rules = new Rulebook(catalogue);
      const page = { root, api, me, rules, news, push, search, signal, attempt, report };
      await (SCREENS.get(screen) ?? showLobby)({ ...page, reopen: show }, ...names);
      news.follow(me.id).catch(report);
      push.renew(me).catch(report);
    }
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Problem && error.status !== 401) showDeadEnd(error);
    else report(error);
  }
}

async function findPlayerId() {
  return (await api.getPlayer())?.id;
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
    const attributes = {
      lang: code,
      "aria-label": languageName,
      "aria-pressed": code === language,
    };
    return button(code, choose, attributes, code.toUpperCase());
  };
  fill(
    document.querySelector("nav"),
    shownTo && html("a", { href: LOBBY }, words.myGames),
    shownTo && html("a", { href: FRIENDS }, words.friends),
    shownTo && html("a", { href: ACCOUNT }, words.account),
    Object.entries(LANGUAGES).map(offer),
  );
}

function showDeadEnd(problem) {
  const retry = problem.isPassing && button("retry", show, { class: "primary" }, words.tryAgain);
  const isBanned = problem.code === "banned";
  const content = panel(
    "dead-end",
    null,
    html("p", { role: "alert" }, explain(problem)),
    retry,
    isBanned && drawErasure({ api, attempt, reopen: show }),
    !isBanned && readRoute().length > 0 && html("p", {}, html("a", { href: LOBBY }, words.myGames)),
  );
  root.replaceChildren(html("div", { class: "column" }, content));
}

/**
 * Do what the player asked for, one thing at a time, and tell them if it fails. `work` must wait
 * only for the server, which answers in time or fails, and never for a prompt of the browser's.
 */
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

async function report(error) {
  if (error.name === "AbortError") return;
  if (error.code === "banned" && error.params.player === shownTo) return show();
  if (error.status === 401 && (await findPlayerId()) !== shownTo) {
    history.replaceState(null, "", readRoute()[0] === "invites" ? location.hash : LOBBY);
    await show();
  }
  notify(explain(error), error.code === "unreachable" ? "connection" : "error");
  if (!(error instanceof Problem)) console.error(error);
}

keepTimeBy(() => api.now);
ignoreSlips();
news.addEventListener("news", ({ detail: event }) => announce(api, event));
addEventListener("hashchange", () => {
  // The link or button that was pressed is about to go, and the keyboard's focus would go with it.
  root.focus({ preventScroll: true });
  show();
});
// Another tab has signed up, or deleted the guest.
addEventListener("storage", async () => (await findPlayerId()) !== shownTo && show());
show();
