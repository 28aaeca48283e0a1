/** Setting up a game, and going back to those under way. */

import { button, html, panel } from "../dom.js";
import { drawRules } from "../game/reference.js";
import { isSeated } from "../game/seats.js";
import { locateGame } from "../routes.js";
import { words } from "../words.js";

const OPPONENTS = 4;
const FRIEND = "friend";

export async function showLobby(page) {
  const { root, api, guest, rules, signal } = page;
  const [unfinished, finished] = await Promise.all([
    api.listGames(["waiting", "active", "scoring"], 100, signal),
    api.listGames(["finished"], 5, signal),
  ]);
  const list = (title, games) =>
    games.length > 0 &&
    panel(
      "games",
      title,
      html(
        "ul",
        {},
        games.map((g) => drawGame(page, g)),
      ),
    );
  root.replaceChildren(
    html(
      "div",
      { class: "column" },
      html("h1", {}, words.hello(guest.player.name)),
      list(words.unfinishedGames, unfinished),
      panel("new-game", words.newGame, drawForm(page)),
      list(words.finishedGames, finished),
      drawRules(rules),
    ),
  );
}

function drawForm({ api, guest, rules, attempt }) {
  const opponents = Array.from({ length: OPPONENTS }, (_, index) => drawChoice(rules, index === 0));
  const firstGame = html("input", { type: "checkbox" });
  const runningScores = html("input", { type: "checkbox", checked: true });
  const onsubmit = (event) => {
    event.preventDefault();
    const chosen = opponents.map((select) => select.value).filter(Boolean);
    attempt(async () => {
      const game = await api.createGame({
        seats: [
          { player: guest.player.id },
          ...chosen.map((bot) => (bot === FRIEND ? {} : { bot })),
        ],
        setup: firstGame.checked ? { preset: "first_game" } : null,
        running_scores: runningScores.checked,
      });
      location.assign(locateGame(game.id));
    });
  };
  const labelled = opponents.map((select, i) => html("label", {}, words.opponent(i + 1), select));
  return html(
    "form",
    { onsubmit },
    html("div", { class: "opponents" }, labelled),
    html("label", { class: "tick" }, firstGame, words.firstGame),
    html("label", { class: "tick" }, runningScores, words.runningScores),
    html("button", { class: "primary" }, words.startGame),
  );
}

function drawChoice(rules, isNeeded) {
  const offerBot = ({ name, title, text }) =>
    html(
      "option",
      { value: name, title: text, selected: isNeeded && name === "easy" },
      words.bot(title),
    );
  return html(
    "select",
    {},
    !isNeeded && html("option", { value: "" }, words.nobody),
    html("option", { value: FRIEND }, words.friend),
    rules.bots.map(offerBot),
  );
}

function drawGame(page, game) {
  const others = game.seats.filter((seat) => seat.seat !== game.my_seat);
  const isDue = game.turn?.seat === game.my_seat && isSeated(game);
  return html(
    "li",
    {},
    html(
      "a",
      { href: locateGame(game.id) },
      html("strong", {}, others.map((seat) => page.rules.nameSitter(seat)).join(", ")),
      html("span", { class: isDue ? "due" : "aside" }, isDue ? words.yourTurn : describe(game)),
    ),
    drawWayOut(page, game),
  );
}

function describe({ status, result, seats, my_seat: mine }) {
  if (result) return words.placed(result.seats[mine].rank, result.seats[mine].gold);
  return words.seatStatuses[seats[mine].status] ?? words.statuses[status];
}

function drawWayOut({ api, attempt, reopen }, game) {
  const offer = (label, work) => button(game.id, () => attempt(work), {}, label);
  if (game.status === "waiting") return offer(words.leave, () => api.leave(game.id).then(reopen));
  if (game.status !== "active" || !isSeated(game)) return null;
  return offer(words.resign, () => confirm(words.reallyResign) && api.resign(game.id).then(reopen));
}
