/** A few guiding steps for a first game, each told when it first matters. */

import { button, html } from "../dom.js";
import { recall, remember } from "../storage.js";
import { words } from "../words.js";
import { isNomadTile } from "./reference.js";

export function wantsTips() {
  return !recall("guided");
}

export function drawGuide(table) {
  const step = wantsTips() && findStep(table);
  const stop = () => {
    remember("guided", true);
    table.redraw();
  };
  const skip = button("guide", stop, { "aria-label": words.noTips, title: words.noTips }, "×");
  return step && html("div", { class: "guide" }, html("p", {}, words.guide[step]), skip);
}

function findStep({ game, hasBuilt }) {
  const mine = game.seats[game.my_seat];
  if (mine && game.end_reason === "completed") remember("guided", true);
  if (!mine || game.legal.length === 0) return null;
  const [count, states] = [mine.settlements.length, mine.tiles.map((tile) => tile.state)];
  if (mine.tiles.some((held) => isNomadTile(game, held))) return "nomadTile";
  if (states.includes("new")) return "newTile";
  if (states.includes("ready") && count < 15) return hasBuilt ? "tilesWait" : "useTile";
  if (count === 0) return "firstBuild";
  if (count < 3) return "adjacent";
  return count < 7 && "goals";
}
