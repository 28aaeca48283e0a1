/** What has happened, told from the log. */

import { html, panel } from "../dom.js";
import { words } from "../words.js";
import { drawPieceIcon } from "./art.js";

const TURNS_SHOWN = 5;
const DEEDS = ["build", "move", "wall", "remove", "use"];

/** The builds and moves that the others have made since this seat last ended a turn. */
export function listRecentMoves(log, seat) {
  const turns = splitTurns(log);
  const ended = turns.findLastIndex((turn) => turn.seat === seat && turn.isOver);
  const recent = seat === null ? turns.slice(-1) : turns.slice(ended + 1);
  return recent
    .filter((turn) => turn.seat !== seat)
    .flatMap((turn) => turn.moves)
    .filter((move) => move.to);
}

export function drawHistory(game, log, rules) {
  const drawTurn = ({ seat, moves }) => {
    const deeds = moves.map((move) => {
      const gains = move.tiles_gained.map(({ tile }) => ` +${rules.title(tile)}`);
      const losses = move.tiles_lost.map(({ tile }) => ` −${rules.title(tile)}`);
      const tile = move.tile ? ` (${rules.title(move.tile)})` : "";
      const gold = move.gold_paid ? ` +${words.gold(move.gold_paid)}` : "";
      return [namePlace(move) ?? "", tile, gains, losses, gold];
    });
    const name = html("strong", {}, rules.nameSitter(game.seats[seat]));
    const text = deeds.map((parts) => parts.flat().join("")).join(", ");
    return html("li", {}, drawPieceIcon(seat), html("div", {}, name, html("p", {}, text)));
  };
  const turns = splitTurns(log).slice(-TURNS_SHOWN).reverse();
  return turns.length > 0 && panel("history", words.lastTurns, html("ul", {}, turns.map(drawTurn)));
}

export function describeAction(action, rules) {
  if (action.type === "use") return rules.title(action.tile);
  if (!action.to) return action.type === "undo" ? words.undo : words.endTurn;
  return `${action.tile ? rules.title(action.tile) : words.buildAction}: ${namePlace(action)}`;
}

function namePlace({ type, from, to }) {
  if (type === "remove" || type === "wall") return words.places[type](to);
  return from ? `${from} → ${to}` : to;
}

export function isDeed({ type }) {
  return DEEDS.includes(type);
}

/** The log without undos and what they took back. */
export function listKept(log) {
  const undone = new Set(log.map((entry) => entry.undoes));
  return log.filter(({ type, version }) => type !== "undo" && !undone.has(version));
}

/** Each turn with the actions that were not undone. Other entries may be of new types. */
export function splitTurns(log) {
  const turns = [];
  for (const entry of listKept(log)) {
    const turn = turns.at(-1);
    if (entry.type === "end_turn" && turn) turn.isOver = true;
    if (!isDeed(entry)) continue;
    if (turn && !turn.isOver) turn.moves.push(entry);
    else turns.push({ seat: entry.seat, moves: [entry], isOver: false });
  }
  return turns;
}
