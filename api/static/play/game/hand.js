/** The player's tiles. Each keeps its place for a whole turn, even once it has gone. */

import { button, html } from "../dom.js";
import { words } from "../words.js";
import { drawTileIcon } from "./art.js";
import { isNomadTile } from "./reference.js";

/** The tiles of the newer game, in the places that they had in the `older` hand. */
export function arrangeHand(game, older) {
  const [held, turn] = [game.seats[game.my_seat]?.tiles ?? [], game.turn?.number];
  const renew = (tile) =>
    held.find(({ hex }) => hex === tile.hex) ??
    (older.turn === turn && tile.state !== "new" ? { ...tile, state: "gone" } : []);
  const kept = older?.tiles.flatMap(renew) ?? [];
  return { turn, tiles: [...kept, ...held.filter((tile) => !kept.includes(tile))] };
}

export function drawHand(table) {
  const attributes = { class: "tiles", role: "group", "aria-label": words.yourTiles };
  const tiles = table.hand.tiles.map((held) => drawTile(table, held));
  return html("div", { ...attributes, "data-key": "tiles" }, tiles);
}

function drawTile(table, held) {
  const { choice, rules, game, hand } = table;
  const { tile, hex, state } = held;
  // An action names a kind of tile, so one stands for its twin: the one under way, or a ready one.
  const wanted = game.turn.under_way?.tile === tile ? "used" : "ready";
  const isNext =
    held === hand.tiles.findLast((other) => other.tile === tile && other.state === wanted);
  const isUsable = state === wanted && choice.allowsTile(tile);
  const attributes = {
    title: rules.text(tile),
    disabled: !isUsable,
    "aria-pressed": isNext && choice.tile === tile,
  };
  const lifetime = isNomadTile(game, held) && "once";
  const why = words.tileStates[isUsable ? lifetime : explainIdle(table, state)];
  const label = [
    html("span", {}, drawTileIcon(tile), rules.title(tile)),
    why && html("small", {}, why),
  ];
  return button(`tile-${hex}`, () => table.pickTile(tile), attributes, label);
}

/** Why a tile can't be used just now. */
function explainIdle({ game, hasBuilt, isSending }, state) {
  if (state !== "ready") return state;
  if (game.turn.seat !== game.my_seat || game.turn.under_way?.owed) return null;
  if (hasBuilt && game.turn.builds_left > 0) return "building";
  return isSending ? null : "stuck";
}
