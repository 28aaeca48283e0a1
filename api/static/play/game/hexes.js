/** Where hexes lie in the drawing. Every second row sits half a hex to the right. */

export const COLUMNS = [..."ABCDEFGHIJKLMNOPQRST"];
export const HEX_WIDTH = 40;
export const ROW_HEIGHT = 35;
export const HEXAGON = "m0-23.3 20 11.6v23.4l-20 11.6-20-11.6v-23.4z";
/** Down between columns J and K, and across between rows 10 and 11. */
export const SECTOR_BORDERS = [
  `M380-11.7${"v23.4l20 11.6v23.4l-20 11.6".repeat(9)}v23.4l20 11.6v23.4`,
  `M0 326.7${"l20 11.6 20-11.6".repeat(19)}l20 11.6`,
].join("");

export function nameHex(row, column) {
  return `${COLUMNS[column]}${row + 1}`;
}

export function findCentre(hex) {
  const row = Number(hex.slice(1)) - 1;
  return { x: HEX_WIDTH * (COLUMNS.indexOf(hex[0]) + (row % 2) / 2), y: ROW_HEIGHT * row };
}

export function moveTo(hex) {
  const { x, y } = findCentre(hex);
  return `translate(${x} ${y})`;
}

/** The path data of some hexes' outlines. */
export function outline(hexes) {
  return hexes
    .map(findCentre)
    .map(({ x, y }) => `M${x} ${y}${HEXAGON}`)
    .join("");
}

/** The hex that an arrow key leads to: sideways in reading order, or the nearest up or down. */
export function findNext(hexes, from, key) {
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (sideways) return hexes.at((hexes.indexOf(from) + sideways) % hexes.length);
  const start = findCentre(from);
  const sign = key === "ArrowUp" ? -1 : 1;
  const ahead = hexes.filter((hex) => Math.sign(findCentre(hex).y - start.y) === sign);
  return findNearest(ahead, from) ?? from;
}

export function findNearest(hexes, from) {
  const start = findCentre(from);
  const measure = (hex) => Math.hypot(findCentre(hex).x - start.x, findCentre(hex).y - start.y);
  return hexes.toSorted((a, b) => measure(a) - measure(b))[0];
}

export function areNeighbours(one, other) {
  const [a, b] = [one, other].map(findCentre);
  return Math.abs(a.x - b.x) <= HEX_WIDTH && Math.abs(a.y - b.y) <= ROW_HEIGHT;
}

export function readLetter(board, hex) {
  return board[Number(hex.slice(1)) - 1][COLUMNS.indexOf(hex[0])];
}
