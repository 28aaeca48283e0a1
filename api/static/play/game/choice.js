/** An action as the player puts it together: a tile, a settlement, a hex. `legal` is the rules. */

export class Choice {
  /** The tile to use, or null for the mandatory build. */
  tile = null;
  /** The settlement that a moving tile is to move. */
  origin = null;
  /** The hex that a finger has picked, until the player confirms it. */
  chosen = null;
  #legal;

  constructor({ version, legal, turn }) {
    this.version = version;
    this.#legal = legal;
    const begun = turn?.under_way?.tile;
    if (this.allowsTile(begun)) this.tile = begun;
  }

  /** The choice for a newer game. On a slow line, an answer must not take a chosen hex away. */
  carryOver(game) {
    const next = new Choice(game);
    const isSame = next.version === this.version && next.tile === this.tile;
    if (isSame && next.listTargets().includes(this.chosen)) next.chosen = this.chosen;
    return next;
  }

  /** What picking a hex does, such as "build" or "wall". */
  get type() {
    return this.#listOptions()[0]?.type;
  }

  get isMove() {
    return this.type === "move";
  }

  /** What the board previews. */
  get preview() {
    return this.chosen && { type: this.type, to: this.chosen };
  }

  allows(type) {
    return this.#legal.some((option) => option.type === type);
  }

  allowsTile(tile) {
    return this.#legal.some((option) => option.tile === tile);
  }

  /** The action of a tile that needs no hex, if this is one. */
  findUse(tile) {
    return this.#legal.some((o) => o.tile === tile && o.type === "use") && { type: "use", tile };
  }

  /** Picking a tile again puts it back. */
  pickTile(tile) {
    this.tile = tile === this.tile ? null : tile;
    this.origin = this.chosen = null;
  }

  /** The hexes to light. A lifted settlement is one of them, so that it can be put back. */
  listTargets() {
    if (this.isMove && !this.origin) return this.#listOptions().map((option) => option.from);
    const targets = this.#findOption()?.to ?? [];
    return this.origin ? [this.origin, ...targets] : targets;
  }

  /** Returns the action, once this hex completes it. A finger `isUnsure`, so it only chooses. */
  pickHex(hex, isUnsure) {
    this.chosen = null;
    if (this.isMove && (!this.origin || hex === this.origin))
      this.origin = this.origin ? null : hex;
    else if (isUnsure) this.chosen = hex;
    else return { ...this.#findOption(), to: hex };
    return null;
  }

  #listOptions() {
    return this.#legal.filter((option) => option.tile === this.tile && option.to.length > 0);
  }

  #findOption() {
    return this.#listOptions().find((option) => option.from === this.origin);
  }
}
