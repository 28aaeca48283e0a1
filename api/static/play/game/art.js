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
};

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
