/** A list of games, each with enough to tell it from the others. */

import { button, html, list, panel } from "../dom.js";
import { drawGroundIcon, drawPieceIcon } from "../game/art.js";
import { explainAbort } from "../game/endings.js";
import { isSeated } from "../game/seats.js";
import { confirmLeaving } from "../game/waiting-room.js";
import { blameTable } from "../problems.js";
import { locateGame } from "../routes.js";
import { tellTime, words } from "../words.js";

export function drawGames(page, title, games, ...more) {
  const rows = list(games, (game) => drawGame(page, game));
  return games.length > 0 && panel("games", title, rows, more);
}

function drawGame(page, game) {
  const { rules } = page;
  const others = game.seats.filter((seat) => seat.seat !== game.my_seat);
  const [state, isDue] = describe(game);
  const facts = [
    game.challenge && words.challenge,
    game.setup.expansions && words.nomads,
    game.turn && words.turnNumber(game.turn.number),
    game.setup.goals.map((goal) => rules.title(goal)).join(", "),
    tellTime(game.updated_at),
  ];
  const link = html(
    "a",
    { href: locateGame(game.id) },
    html("strong", {}, html("bdi", {}, others.map((seat) => rules.nameSitter(seat)).join(", "))),
    html("span", { class: isDue ? "due" : "state" }, state),
    html("span", { class: "aside" }, facts.filter(Boolean).join(" · ")),
  );
  const icon = game.turn ? drawGroundIcon(game.turn.terrain) : drawPieceIcon(game.my_seat);
  return html("li", {}, icon, link, html("div", { class: "ways" }, drawWays(page, game)));
}

/** How the game stands for the player, and whether it waits for them. */
function describe(game) {
  const { status, result, seats, my_seat: mine } = game;
  if (status === "aborted") return [explainAbort(game)];
  if (mine === null) return [words.watchThis];
  const departure = words.seatStatuses[seats[mine].status];
  if (result) {
    const { rank, gold } = result.seats[mine];
    return [[words.placed(rank, gold), departure].filter(Boolean).join(" · ")];
  }
  if (isInvited(game)) return [game.rematch_of ? words.rematchOffered : words.invitedYou, true];
  if (game.turn?.seat === mine && isSeated(game)) return [words.yourTurn, true];
  return [departure ?? words.statuses[status]];
}

function drawWays({ api, me, attempt, refresh }, game) {
  const offer = (label, work, style) =>
    button(`${label} ${game.id}`, () => attempt(work), { class: style }, label);
  const send = (change) => api.request("POST", `/games/${game.id}/${change}`);
  const join = () => send("join").then(() => location.assign(locateGame(game.id)), blameTable);
  const leave = () => confirmLeaving(game, me) && send("leave").then(refresh);
  const resign = () => confirm(words.reallyResign) && send("resign").then(refresh);
  if (isInvited(game)) return [offer(words.accept, join, "primary"), offer(words.decline, leave)];
  if (game.status === "waiting") return offer(words.leave, leave);
  return game.status === "active" && isSeated(game) && offer(words.resign, resign, "quiet");
}

function isInvited({ status, seats, my_seat: mine }) {
  return status === "waiting" && seats[mine].status === "invited";
}
