/** The board: terrain, pieces, and the lit hexes that a mouse, a finger or a key can pick. */

import { fill, svg } from "../dom.js";
import { DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS, HAS_TOUCH } from "../slips.js";
import { words } from "../words.js";
import { drawCross, drawGround, drawPiece, drawTile, drawWall } from "./art.js";
import {
  COLUMNS,
  SECTOR_BORDERS,
  findCentre,
  findNearest,
  findNext,
  moveTo,
  nameHex,
  outline,
} from "./hexes.js";
import { Lens } from "./lens.js";
import { explainTown, findTown } from "./reference.js";

const VIEW_BOX = "-44 -42 868 749";
const TOWNS = ["castle", "location", "nomad_space"];
const ARRIVAL_MS = 220;
// A tap counts for the nearest lit hex or town whose centre is this near.
const REACH_PIXELS = 36;

export class Board {
  #rules;
  #onPick;
  #onAsk;
  #isTouched = false;
  #terrains = new Map();
  #towns;
  #standing = null;
  #targets = [];
  #cursor = "A1";
  #pickedAt = -Infinity;
  #tap = {};
  #panning;
  #drawing;
  #lens;
  #layers = Object.fromEntries(
    ["veil", "towns", "glow", "walls", "pieces", "marks", "targets", "choice"].map((name) => [
      name,
      svg("g", { class: name }),
    ]),
  );

  /** `onPick` gets a lit hex and whether a finger picked it. `onAsk` gets a town to explain. */
  constructor(game, rules, { onPick, onAsk }) {
    this.#rules = rules;
    this.#onPick = onPick;
    this.#onAsk = onAsk;
    game.board.forEach((letters, row) => {
      [...letters].forEach((letter, column) => {
        this.#terrains.set(nameHex(row, column), rules.readLetter(letter));
      });
    });
    this.#towns = [...this.#terrains.keys()].filter((hex) =>
      TOWNS.includes(this.#terrains.get(hex)),
    );
    this.#drawing = svg(
      "svg",
      { viewBox: VIEW_BOX, role: "group", "aria-label": words.board, tabindex: -1 },
      svg(
        "g",
        { "aria-hidden": true },
        drawMargins(),
        [...this.#terrains].map(([hex, terrain]) =>
          drawGround(terrain, { transform: moveTo(hex) }),
        ),
        svg("path", { class: "sectors", d: SECTOR_BORDERS }),
      ),
      Object.values(this.#layers),
    );
    this.#drawing.addEventListener("pointerdown", ({ pointerType }) => {
      this.#isTouched = HAS_TOUCH && pointerType !== "mouse";
    });
    this.#drawing.addEventListener("click", (event) => this.#click(event));
    this.#layers.targets.addEventListener("keydown", (event) => this.#readKey(event));
    this.#lens = new Lens(this.#drawing);
    this.element = this.#lens.element;
  }

  /**
   * `targets` can be picked, `lifted` is about to move, and `chosen` is the action to be confirmed.
   * `recent` and `advised` are actions to mark, and `scored` earned a line of the score sheet.
   */
  draw(game, { targets, lifted, chosen, recent, advised, scored }) {
    // Towns stay bright during a turn, since they are what a player builds towards.
    const lit = scored ?? (targets.length > 0 && [...targets, ...this.#towns]);
    const unlit = lit ? [...this.#terrains.keys()].filter((hex) => !lit.includes(hex)) : [];
    fill(
      this.#layers.towns,
      this.#towns.map((hex) => this.#drawTown(game, hex)),
    );
    fill(this.#layers.walls, (game.walls ?? []).map(drawWall));
    fill(this.#layers.veil, svg("path", { d: outline(unlit) }));
    this.#drawPieces(game, scored);
    fill(
      this.#layers.marks,
      // The trails come first, so that none crosses a number.
      recent.map((move) => drawTrail(move, "recent-trail")),
      advised.map((step) => drawTrail(step, "advised-trail")),
      recent.map(drawRing),
      advised.filter(({ numbers }) => numbers).map(drawNumbers),
    );
    fill(this.#layers.choice, chosen && drawChosen(chosen, game.my_seat));
    fill(
      this.#layers.glow,
      lifted && svg("path", { class: "lifted", d: outline([lifted]) }),
      scored?.map((hex) => svg("path", { class: "scored", d: outline([hex]), "data-hex": hex })),
    );
    if (targets.join() !== this.#targets.join()) this.#drawTargets(targets);
  }

  /** Show the whole board, for marks that may be anywhere on it. */
  reveal() {
    this.#lens.showAll();
    scrollTo(0, 0);
  }

  /** Only an arrow key leads from a button to the board, or else a second Enter would build. */
  takeArrow(event) {
    const cursor = this.#layers.targets.querySelector("[tabindex='0']");
    if (!cursor || !event.key.startsWith("Arrow") || !event.target.matches("button")) return;
    event.preventDefault();
    this.#focus(cursor);
  }

  showAdvice() {
    this.#lens.bringAllIntoView([...this.#layers.marks.querySelectorAll(".advised")]);
  }

  #drawTown(game, hex) {
    const { tile, left } = findTown(game, hex);
    return svg(
      "g",
      { "data-town": hex },
      svg("title", {}, explainTown(game, hex, this.#rules)),
      svg("path", { class: "touch", d: outline([hex]) }),
      tile && drawTile(tile, { transform: `${moveTo(hex)} translate(0 ${left >= 0 ? -4 : 0})` }),
      left >= 0 && svg("text", { transform: moveTo(hex), y: 16 }, left),
    );
  }

  /** Pieces that stand stay put, and new ones arrive one after another. */
  #drawPieces(game, scored) {
    const before = this.#standing;
    const isAnimated = before && !matchMedia("(prefers-reduced-motion)").matches;
    let arrivals = 0;
    this.#standing = new Map();
    for (const { seat, settlements } of game.seats) {
      for (const hex of settlements) {
        let piece = before?.get(`${seat} ${hex}`);
        if (!piece) {
          piece = svg("g", { transform: moveTo(hex), "data-settlement": hex }, drawPiece(seat));
          this.#layers.pieces.append(piece);
          if (isAnimated) animateArrival(piece.firstChild, arrivals++);
        }
        piece.classList.toggle("faded", Boolean(scored) && !scored.includes(hex));
        this.#standing.set(`${seat} ${hex}`, piece);
      }
    }
    before?.forEach((piece, key) => this.#standing.has(key) || piece.remove());
  }

  #drawTargets(targets) {
    const layer = this.#layers.targets;
    const hadFocus = this.#drawing.contains(document.activeElement);
    this.#targets = targets;
    const drawTarget = (hex) =>
      svg("path", {
        d: outline([hex]),
        role: "button",
        tabindex: -1,
        "aria-label": `${hex}, ${this.#rules.title(this.#terrains.get(hex))}`,
        "data-hex": hex,
      });
    layer.replaceChildren(...targets.map(drawTarget));
    clearTimeout(this.#panning);
    // The board stays put for a moment after a pick, so that a double tap can't land elsewhere.
    const wait = this.#pickedAt + DOUBLE_TAP_MS - performance.now();
    this.#panning = setTimeout(() => this.#lens.bringIntoView([...layer.children]), wait);
    const nearest = targets.length > 0 && this.#moveCursor(findNearest(targets, this.#cursor));
    if (hadFocus) (nearest || this.#drawing).focus({ preventScroll: true });
  }

  /** Only one lit hex is a tab stop; the arrow keys lead to the others. */
  #moveCursor(hex) {
    const targets = [...this.#layers.targets.children];
    this.#cursor = hex;
    for (const target of targets) target.tabIndex = target.dataset.hex === hex ? 0 : -1;
    return targets[this.#targets.indexOf(hex)];
  }

  #readKey(event) {
    const { key, target } = event;
    if (key === "Enter" || key === " ") this.#pick(target.dataset.hex, false);
    else if (!key.startsWith("Arrow")) return;
    else this.#focus(this.#moveCursor(findNext(this.#targets, target.dataset.hex, key)));
    event.preventDefault();
  }

  #focus(target) {
    this.#lens.bringIntoView([target]);
    target.focus({ preventScroll: true });
  }

  /** The second of a double tap is no choice, though it may graze the next hex or a lit piece. */
  #click({ target, clientX: x, clientY: y, detail }) {
    const now = performance.now();
    const isFinger = this.#isTouched && detail > 0;
    const reach = isFinger ? DOUBLE_TAP_PIXELS : DOUBLE_TAP_PIXELS / 2;
    const isNear = detail > 0 && Math.hypot(x - this.#tap.x, y - this.#tap.y) < reach;
    if (isNear && now - this.#pickedAt < DOUBLE_TAP_MS) return;
    const hit = isFinger ? this.#findNearest(x, y) : target.closest("[data-hex], [data-town]");
    if (hit?.dataset.town) this.#onAsk(hit.dataset.town);
    if (!hit?.dataset.hex) return;
    [this.#pickedAt, this.#tap] = [now, { x, y }];
    this.#pick(hit.dataset.hex, isFinger);
  }

  #findNearest(x, y) {
    const measure = (element) => {
      const box = element.getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    };
    const all = [...this.#layers.targets.children, ...this.#layers.towns.children];
    const near = all.filter((element) => measure(element) < REACH_PIXELS);
    return near.toSorted((one, other) => measure(one) - measure(other))[0];
  }

  #pick(hex, isFinger) {
    this.#moveCursor(hex);
    this.#onPick(hex, isFinger);
  }
}

function drawChosen({ type, to }, seat) {
  const preview = { wall: drawWall, remove: drawCross }[type];
  return svg(
    "g",
    { class: "chosen", "data-chosen": to },
    svg("path", { class: `ring ${type}-ring`, d: outline([to]) }),
    preview?.(to) ?? drawPiece(seat, { transform: moveTo(to), opacity: 0.6 }),
  );
}

function drawMargins() {
  const write = (text, hex, right, down) => {
    const { x, y } = findCentre(hex);
    return svg("text", { class: "margin", x: x + right, y: y + down }, text);
  };
  return COLUMNS.map((letter, index) => [
    write(letter, `${letter}1`, 0, -28),
    write(letter, `${letter}20`, 0, 38),
    write(index + 1, `A${index + 1}`, -32, 5),
    write(index + 1, `T${index + 1}`, 32, 5),
  ]);
}

function drawTrail({ from, to }, kind) {
  if (!from) return null;
  const [start, end] = [from, to].map(findCentre);
  return svg(
    "g",
    { class: kind },
    svg("path", { d: `M${start.x} ${start.y}L${end.x} ${end.y}` }),
    svg("circle", { cx: start.x, cy: start.y, r: 4 }),
  );
}

function drawRing({ type, to }) {
  const ring = svg("circle", { r: 18, transform: moveTo(to) });
  return svg("g", { class: "recent", "data-hex": to }, ring, type === "remove" && drawCross(to));
}

function drawNumbers({ to, numbers }) {
  const label = numbers.join();
  return svg(
    "g",
    { class: "advised", "data-hex": to, transform: moveTo(to) },
    svg("circle", { r: label.length <= 2 ? 13 : 18 }),
    svg("text", { y: 6, textLength: label.length > 3 && 32 }, label),
  );
}

function animateArrival(piece, place) {
  piece.animate(
    { opacity: [0, 1], transform: ["scale(2)", "none"] },
    { duration: ARRIVAL_MS, delay: (place * ARRIVAL_MS) / 2, fill: "backwards" },
  );
}
