/** The answer of `/rules`, for looking things up by their names in the API. */

import { tellName, words } from "./words.js";

export class Rulebook {
  #entries;

  constructor({ terrains, sections, tiles, goals, castles, bots, phrases }) {
    this.terrains = terrains;
    this.sections = sections;
    this.tiles = tiles;
    this.bots = bots;
    this.phrases = phrases;
    this.hasNomads = tiles.some((tile) => tile.expansion === "nomads");
    const all = [...terrains, ...tiles, ...goals, castles, ...bots];
    this.#entries = new Map(all.map((entry) => [entry.name, entry]));
  }

  title(name) {
    return this.#entries.get(name)?.title ?? name;
  }

  text(name) {
    return this.#entries.get(name)?.text ?? "";
  }

  /** A game with Nomads goes on if its app opts out, and `/rules` then lacks that letter. */
  readLetter(letter) {
    return this.terrains.find((terrain) => terrain.letter === letter)?.name ?? "nomad_space";
  }

  nameSitter(seat) {
    if (seat.player) return tellName(seat.player);
    return seat.bot ? words.bot(this.title(seat.bot)) : words.openSeat;
  }
}
