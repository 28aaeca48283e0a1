/** What a player looks up: the goal cards, and how to play. */

import { html, panel } from "../dom.js";
import { words } from "../words.js";
import { drawGroundIcon } from "./art.js";

export function drawGoals(game, rules) {
  return panel("goals", words.goals, define([...game.setup.goals, "castles"], rules));
}

export function drawRules(rules) {
  const drawTerrain = ({ name, title }) => html("li", {}, drawGroundIcon(name), title);
  return html(
    "details",
    { class: "panel rules" },
    html("summary", {}, words.howToPlay),
    html(
      "ol",
      {},
      words.rules.map((rule) => html("li", {}, rule)),
    ),
    html("ul", { class: "terrains" }, rules.terrains.map(drawTerrain)),
    define(
      rules.tiles.map(({ name }) => name),
      rules,
    ),
    html("p", { class: "aside" }, words.keys),
  );
}

function define(names, rules) {
  const entry = (name) => [html("dt", {}, rules.title(name)), html("dd", {}, rules.text(name))];
  return html(
    "dl",
    {},
    names.map((name) => html("div", {}, entry(name))),
  );
}
