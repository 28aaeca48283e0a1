/** The drawings. Shape tells terrains and seats apart; the style sheet adds colour. */

import { svg } from "../dom.js";
import { HEXAGON, moveTo, nameHex } from "./hexes.js";

const SIGNS = {
  grass: "M0 6V-6M-4 6Q-4 0-8-3M4 6Q4 0 8-3",
  canyon: "M-11-5H-5L-2 6H2L5-5H11",
  desert: "M-11 5Q-4-4 3 5M1 2Q6-2 11 5M4-9a2 2 0 1 0 .01 0",
  flower: "M-3-3a3.4 3.4 0 1 1 6 0 3.4 3.4 0 1 1 0 6 3.4 3.4 0 1 1-6 0 3.4 3.4 0 1 1 0-6M0 0h.01",
  forest: "M0-10 5-2H3L7 5H-7L-3-2H-5ZM0 5V9",
  water: "M-10-3q2.5-4 5 0t5 0 5 0 5 0m-20 7q2.5-4 5 0t5 0 5 0 5 0",
  mountain: "M-12 7-4-8 1 1 5-4 12 7Z",
  castle: "M-10 9V-9h4v4h4v-4h4v4h4v-4h4V9H3V3a3 3 0 0 0-6 0V9Z",
  location: "M0-20 17-10V10L0 20-17 10V-10Z",
  nomad_space: "M0-20 17-10V10L0 20-17 10V-10Z",
};

// Each fits a square of 20 around the origin.
const TILES = {
  oracle: "M-10 0Q0-11 10 0Q0 11-10 0ZM0-2.5a2.5 2.5 0 1 0 .01 0",
  farm: "M0 9V-9M0 4-5-1M0 4 5-1M0-1-5-6M0-1 5-6",
  oasis: "M-7 9H7M1 9Q2 2 0-4Q-5-9-9-3M0-4Q5-9 9-3M0-4Q-4-2-5 2M0-4Q4-2 6 2",
  tower: "M-5 9-4-3-6-5V-9H-2V-7H2V-9H6V-5L4-3 5 9Z",
  tavern: "M-7-7H3V8H-7ZM3-4H8V4H3M-7-3H3",
  barn: "M-8 8V-2L-5-7 0-9 5-7 8-2V8ZM-4 8V0H4V8L-4 0M4 0-4 8",
  harbor: "M0-5V9M-4-2H4M-8 3Q-7 9 0 9Q7 9 8 3M0-9a2 2 0 1 0 .01 0",
  paddock: "M-8 8H-4Q-9 1-7-4Q0-14 7-4Q9 1 4 8H8",
  quarry: "M-9-6H9V6H-9ZM-9 0H9M0-6V0M-4 0V6M4 0V6",
  caravan: "M-9 0H6M1-5 6 0 1 5M9-7V7",
  village: "M-9 9V4L-5 1-1 4V9ZM1 9V4L5 1 9 4V9ZM-4-2V-6L0-9 4-6V-2Z",
  garden: "M0 9V1Q-6 0-5-8L-2-5 0-9 2-5 5-8Q6 0 0 1M0 7 5 3",
  donation: "M-8-3H8V8H-8ZM0-3V8M0-3Q-8-12-5-3M0-3Q8-12 5-3",
  resettlement: "M-9 7H-3V1H3V-5H9M6-8 9-5 6-2",
  outpost: "M-5 9V-9L8-4-5 1",
  sword: "M-8 8 8-8M8-8V-4L-2 5M8-8H4L-5 2M-7 0 0 7",
  treasure: "M-8-3-4-8H4L8-3 0 8ZM-8-3H8",
};
const WALL = "M-14-9H14V9H-14ZM-14 0H14M0-9V0M-7 0V9M7 0V9";
const CROSS = "M-10-10 10 10M10-10-10 10";

const PIECES = [
  "M0-13 13-1H9.5V11H-9.5V-1H-13Z",
  "M0-11.5a11.5 11.5 0 1 0 .01 0Z",
  "M-10-10H10V10H-10Z",
  "M0-14 13 0 0 14-13 0Z",
  "M0-14 13 9H-13Z",
];

export function drawGround(terrain, attributes = {}) {
  const shapes = [svg("path", { d: HEXAGON }), svg("path", { class: "sign", d: SIGNS[terrain] })];
  return svg("g", { class: `ground ${terrain}`, ...attributes }, shapes);
}

export function drawPiece(seat, attributes = {}) {
  const shapes = ["halo", "body"].map((part) => svg("path", { class: part, d: PIECES[seat] }));
  return svg("g", { class: `piece seat-${seat}`, ...attributes }, shapes);
}

/** A Donation has its terrain's colour. */
export function drawTile(tile, attributes = {}) {
  const [kind, terrain] = tile.split("_");
  return svg("path", { class: `tile ${terrain ?? ""}`, d: TILES[kind], ...attributes });
}

export function drawWall(hex) {
  return svg("path", { class: "wall", d: WALL, transform: moveTo(hex), "data-wall": hex });
}

/** Where a Sword strikes. */
export function drawCross(hex) {
  const strokes = ["halo", "stroke"].map((part) => svg("path", { class: part, d: CROSS }));
  return svg("g", { class: "cross", transform: moveTo(hex) }, strokes);
}

export function drawTileIcon(tile) {
  return drawIcon("-12 -12 24 24", drawTile(tile));
}

export function drawGroundIcon(terrain) {
  return drawIcon("-24 -24 48 48", drawGround(terrain));
}

export function drawPieceIcon(seat) {
  return drawIcon("-17 -17 34 34", drawPiece(seat));
}

export function drawLandscape() {
  const rows = [
    "forest forest grass castle flower water desert mountain",
    "forest grass grass flower water desert canyon",
  ];
  const grounds = rows.map((terrains, row) =>
    terrains
      .split(" ")
      .map((name, column) => drawGround(name, { transform: moveTo(nameHex(row, column)) })),
  );
  const settled = Object.entries({ C1: 0, C2: 0, F2: 1 });
  const pieces = settled.map(([hex, seat]) => drawPiece(seat, { transform: moveTo(hex) }));
  return svg("svg", { viewBox: "-22 -25 324 85", "aria-hidden": true }, grounds, pieces);
}

function drawIcon(viewBox, drawing) {
  return svg("svg", { class: "icon", viewBox, "aria-hidden": true }, drawing);
}
