/** The play page's board, on which a click or a key places settlements and gives out tiles. */

import { button, fill, html } from "../play/dom.js";
import { drawPieceIcon, drawTileIcon } from "../play/game/art.js";
import { Board } from "../play/game/board.js";
import { COLUMNS, nameHex, readLetter } from "../play/game/hexes.js";
import { Hint } from "../play/game/hint.js";
import { findEach, form, listSeats, readList, write } from "./fields.js";

const HEXES = COLUMNS.flatMap((_, row) => COLUMNS.map((_, column) => nameHex(row, column)));
const TILES_AT_A_LOCATION = 2;
const HOW = "Click a hex for a settlement, or a location for its tile.";
const NO_BOARD = "Choose the four sections to see the board and to place pieces on it.";

export class Position {
  #rules;
  #layout;
  #board;
  #seat = 0;
  #bestTurn = [];
  #palette = form.querySelector(".palette");
  #canvas = form.querySelector(".canvas");
  #told = form.querySelector(".told");

  constructor(rules) {
    this.#rules = rules;
    form.addEventListener("input", () => this.#draw());
  }

  /** `layout` is the board as the server laid it, or null if it is drawn at random. */
  lay(layout) {
    if (JSON.stringify(layout) === JSON.stringify(this.#layout)) return;
    this.#layout = layout;
    const onPick = (hex) => this.#pick(hex);
    this.#board = layout && new Board(layout, this.#rules, { onPick, onAsk: onPick });
    this.#canvas.replaceChildren(this.#board?.element ?? html("p", {}, NO_BOARD));
    this.#told.textContent = layout ? HOW : "";
    this.#offerNomadTiles();
    this.#draw();
  }

  showTurn(actions) {
    this.#bestTurn = actions;
    this.#draw();
  }

  #readSeats() {
    const read = (name) => readList(name).map((hex) => hex.toUpperCase());
    return listSeats().map(({ name, row }, seat) => ({
      name,
      row,
      seat,
      settlements: read(`settlements_${row}`),
      tiles: read(`tiles_${row}`),
    }));
  }

  #pick(hex) {
    const seats = this.#readSeats();
    const own = seats[this.#seat];
    const owner = seats.find(({ settlements }) => settlements.includes(hex));
    const tile = this.#findTile(hex);
    const toggle = (seat, kind, told) => {
      const others = seat[kind].filter((one) => one !== hex);
      write(`${kind}_${seat.row}`, seat[kind].includes(hex) ? others : [...others, hex]);
      this.#told.textContent = `${seat.name}: ${told}.`;
    };
    if (owner) toggle(owner, "settlements", `the settlement on ${hex} is removed`);
    else if (tile && own.tiles.includes(hex)) toggle(own, "tiles", `the ${tile} tile is put back`);
    else if (tile) toggle(own, "tiles", `holds the ${tile} tile of ${hex}`);
    else if (this.#layout.room.includes(hex)) toggle(own, "settlements", `a settlement on ${hex}`);
    else if (this.#layout.spaces.includes(hex)) document.getElementById(`nomad-${hex}`).focus();
    else this.#told.textContent = `No settlement can stand on ${hex} (${this.#nameGround(hex)}).`;
  }

  #findTile(hex) {
    const location = this.#layout?.locations.find((one) => one.hex === hex);
    return location && this.#rules.title(location.tile);
  }

  #nameGround(hex) {
    return this.#rules.title(this.#rules.readLetter(readLetter(this.#layout.board, hex)));
  }

  #draw() {
    const seats = this.#readSeats();
    this.#seat = Math.min(this.#seat, seats.length - 1);
    this.#drawPalette(seats);
    if (!this.#board) return;
    const countLeft = (hex) =>
      TILES_AT_A_LOCATION - seats.filter((s) => s.tiles.includes(hex)).length;
    const laid = readNomadTiles();
    const game = {
      locations: this.#layout.locations.map((one) => ({ ...one, left: countLeft(one.hex) })),
      nomads: this.#layout.spaces.map((hex) => ({ hex, tile: laid.get(hex) })),
      seats: seats.map(({ seat, settlements }) => ({
        seat,
        settlements: HEXES.filter((hex) => settlements.includes(hex)),
      })),
    };
    const advised = new Hint({ actions: this.#bestTurn }).listSteps();
    this.#board.draw(game, { targets: HEXES, recent: [], advised });
    for (const target of this.#canvas.querySelectorAll(".targets [data-hex]")) {
      const { hex } = target.dataset;
      const owner = seats.find(({ settlements }) => settlements.includes(hex));
      const ground = this.#findTile(hex) ?? this.#nameGround(hex);
      target.ariaLabel = [hex, ground, owner?.name].filter(Boolean).join(", ");
    }
  }

  #drawPalette(seats) {
    const offer = ({ name, row, seat, settlements, tiles }) => {
      const choose = () => {
        this.#seat = seat;
        this.#draw();
      };
      const drawHeld = (hex) => {
        const tile = this.#layout?.locations.find((one) => one.hex === hex)?.tile;
        const putBack = () =>
          write(
            `tiles_${row}`,
            tiles.filter((one) => one !== hex),
          );
        const title = `Put back the tile of ${hex}`;
        return button(
          `${row}-${hex}`,
          putBack,
          { title, "aria-label": title },
          tile ? drawTileIcon(tile) : hex,
        );
      };
      const pressed = { "aria-pressed": seat === this.#seat };
      const count = html("small", {}, settlements.length);
      const piece = button(`seat-${row}`, choose, pressed, drawPieceIcon(seat), name, count);
      return html("div", {}, piece, tiles.map(drawHeld));
    };
    const clear = () => {
      if (!confirm("Take all settlements and tiles off the board?")) return;
      for (const { name } of ["settlements", "tiles"].flatMap(findEach)) write(name, "");
    };
    const isEmpty = seats.every(
      ({ settlements, tiles }) => settlements.length + tiles.length === 0,
    );
    fill(this.#palette, seats.map(offer), !isEmpty && button("clear", clear, {}, "Clear"));
    const rows = seats.map(({ row }) => row);
    form.querySelectorAll(".seat").forEach((fields, row) => (fields.hidden = !rows.includes(row)));
  }

  /** A select for each nomad space. The tiles of spaces that the board no longer has are dropped. */
  #offerNomadTiles() {
    const spaces = this.#layout?.spaces ?? [];
    const laid = readNomadTiles();
    const sections = this.#rules.sections.map(({ name }) => name);
    const tiles = this.#rules.tiles.filter(({ name }) => !sections.includes(name));
    const store = () => {
      const chosen = spaces.filter((hex) => laid.get(hex));
      write(
        "nomads",
        chosen.map((hex) => `${hex}:${laid.get(hex)}`),
      );
    };
    const offer = (hex) => {
      const oninput = ({ target }) => {
        laid.set(hex, target.value);
        store();
      };
      const options = [{ name: "", title: "Drawn at random" }, ...tiles].map(({ name, title }) =>
        html("option", { value: name, selected: name === laid.get(hex) }, title),
      );
      return html(
        "div",
        { class: "field" },
        html("label", { for: `nomad-${hex}` }, `Nomad tile on ${hex}`),
        html("select", { id: `nomad-${hex}`, oninput }, options),
      );
    };
    form.querySelector(".nomads").replaceChildren(...spaces.map(offer));
    if ([...laid.keys()].some((hex) => !spaces.includes(hex))) store();
  }
}

function readNomadTiles() {
  return new Map(readList("nomads").map((pair) => pair.split(":")));
}
