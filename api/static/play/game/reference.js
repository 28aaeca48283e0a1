/** What a player looks up: the goal cards, and how to play. */

import { html, panel } from "../dom.js";
import { words } from "../words.js";
import { drawGroundIcon, drawTileIcon } from "./art.js";

/** `lesson` is the game's scenario, if it has one. */
export function drawGoals(game, rules, lesson) {
  const isAhead = game.running_result && game.setup.goals.includes("lords");
  const note = isAhead && html("p", { class: "aside" }, words.lordsNote);
  const goals = define([...game.setup.goals, "castles"], rules);
  const stars = game.turn && lesson?.stars && html("p", {}, explainStars(lesson));
  return panel(
    "goals",
    words.goals,
    stars,
    goals,
    html("p", { class: "aside" }, words.terms),
    note,
  );
}

export function explainStars({ stars, must_win: mustWin }) {
  return stars && (mustWin ? `${words.starsFor(stars)} ${words.mustWin}` : words.starsFor(stars));
}

export function isNomadTile(game, { hex }) {
  return (game.nomads ?? []).some((space) => space.hex === hex);
}

/** A location's tile and how many are left, a nomad space's tile, or nothing for a castle. */
export function findTown(game, hex) {
  return [...game.locations, ...(game.nomads ?? [])].find((town) => town.hex === hex) ?? {};
}

export function explainTown(game, hex, rules) {
  const town = findTown(game, hex);
  const tell = (name) => `${rules.title(name)}: ${rules.text(name)}`;
  if (town.left >= 0) return `${tell(town.tile)} ${words.takeTile(town.left)}`;
  if (town.tile === "treasure") return `${tell(town.tile)} ${words.takeTreasure}`;
  if (town.tile) return `${tell(town.tile)} ${words.takeNomadTile}`;
  return town.hex ? words.emptySpace : tell("castles");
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
      rules.hasNomads && html("li", {}, words.nomadRule),
      html("li", {}, words.terms),
    ),
    html("ul", { class: "terrains" }, rules.terrains.map(drawTerrain)),
    define(
      rules.tiles.map(({ name }) => name),
      rules,
      drawTileIcon,
    ),
    html("p", { class: "aside" }, words.keys),
  );
}

function define(names, rules, drawIcon = () => null) {
  const entry = (name) => [
    html("dt", {}, drawIcon(name), rules.title(name)),
    html("dd", {}, rules.text(name)),
  ];
  return html(
    "dl",
    {},
    names.map((name) => html("div", {}, entry(name))),
  );
}
