/** The screen of one game, from waiting for friends to the score sheet. */

import { LiveGame } from "../client/live-game.js";
import { button, fill, html } from "../dom.js";
import { Board } from "../game/board.js";
import { Choice } from "../game/choice.js";
import { drawControls, drawPrompt } from "../game/controls.js";
import { Hint, drawHint } from "../game/hint.js";
import { drawHistory, listRecentMoves } from "../game/history.js";
import { drawGoals, drawRules } from "../game/reference.js";
import { drawScoreSheet } from "../game/score-sheet.js";
import { drawSeats, isSeated } from "../game/seats.js";
import { drawWaitingRoom } from "../game/waiting-room.js";
import { LOBBY, locateGame } from "../routes.js";
import { words } from "../words.js";

export async function showTable(page, gameId) {
  new Table(page, await page.api.getGame(gameId, page.signal)).open();
}

/** Holds what the player has picked and does what they ask. The panels draw from it. */
class Table {
  hint = null;
  /** The line of the score sheet whose hexes are lit: `{seat, goal}`. */
  scoreLine = null;
  #page;
  #live;
  #board;
  #following = new AbortController();
  #asking = null;
  #prompt = html("div", { class: "prompt", role: "status" });
  #controls = html("div", { class: "controls" });
  #panels = html("div", { class: "panels" });
  #element;

  constructor(page, game) {
    this.#page = page;
    this.rules = page.rules;
    this.choice = new Choice(game);
    this.#live = new LiveGame(page.api, game, () => this.#draw());
    this.#board = new Board(game, page.rules, (hex) => this.#pickHex(hex));
    const desk = html("section", { class: "panel desk" }, this.#prompt, this.#controls);
    const side = html("div", { class: "side" }, desk, this.#panels, drawRules(page.rules));
    this.#element = html("div", { class: "table" }, this.#board.element, side);
  }

  get game() {
    return this.#live.game;
  }

  get isConnected() {
    return this.#live.isConnected;
  }

  open() {
    const { root, signal, report } = this.#page;
    signal.addEventListener("abort", () => this.#following.abort());
    root.replaceChildren(this.#element);
    this.#draw();
    this.#live.follow(this.#following.signal, report);
  }

  pickTile(tile) {
    this.choice.pickTile(tile);
    this.#board.zoomOut();
    this.#draw();
  }

  pickScoreLine(line) {
    this.scoreLine = line;
    this.#draw();
    this.#board.reveal();
  }

  play(...actions) {
    this.#page.attempt(async () => {
      this.#asking?.abort();
      const rest = this.hint?.skip(actions);
      await this.#live.play(actions);
      if (rest) this.hint = rest;
      this.#draw();
    });
  }

  /** Not an `attempt`, so that the player can play on while the hint is being worked out. */
  async askForHint() {
    const { api, signal, report } = this.#page;
    this.#asking = new AbortController();
    this.hint = new Hint({ version: this.game.version });
    this.#draw();
    try {
      const either = AbortSignal.any([signal, this.#asking.signal]);
      this.hint = new Hint(await api.getHint(this.game.id, either));
      this.#board.zoomOut();
    } catch (error) {
      this.hint = null;
      report(error);
    }
    this.#draw();
  }

  join() {
    this.#change((api, id) => api.join(id));
  }

  addBots(level) {
    this.#change((api, id) => api.addBots(id, level));
  }

  resign() {
    if (confirm(words.reallyResign)) this.#change((api, id) => api.resign(id));
  }

  leave() {
    const { api, attempt, reopen } = this.#page;
    attempt(async () => {
      // Whoever leaves a private game may no longer see it.
      this.#following.abort();
      try {
        await api.leave(this.game.id);
        location.assign(LOBBY);
      } catch (error) {
        reopen();
        throw error;
      }
    });
  }

  rematch() {
    const { api, attempt } = this.#page;
    attempt(async () => location.assign(locateGame((await api.rematch(this.game.id)).id)));
  }

  #change(call) {
    this.#page.attempt(async () => this.#live.accept(await call(this.#page.api, this.game.id)));
  }

  #pickHex(hex) {
    const action = this.choice.pickHex(hex);
    if (action) this.play(action);
    else this.#draw();
  }

  #draw() {
    if (this.#page.signal.aborted) return;
    const { game, rules } = this;
    if (this.choice.version !== game.version) this.choice = new Choice(game);
    if (this.hint && this.hint.version < game.version) this.hint = null;
    const log = this.#live.log.filter((entry) => entry.version <= game.version);
    const isDue = game.legal.length > 0;
    document.title = isDue ? `${words.yourTurn} · Kingdom` : "Kingdom";
    Object.assign(this.#element.dataset, {
      status: game.status,
      version: game.version,
      due: isDue,
    });

    this.#board.draw(game, {
      targets: this.choice.listTargets(),
      lifted: this.choice.origin,
      recent: game.result ? [] : listRecentMoves(log, game.my_seat),
      advised: this.hint?.listSteps() ?? [],
      scored: this.#listScoredHexes(),
    });
    fill(this.#prompt, drawPrompt(this));
    fill(
      this.#controls,
      game.status === "waiting" && drawWaitingRoom(this),
      game.turn && drawControls(this),
      this.hint?.actions && drawHint(this),
      game.result && drawScoreSheet(this),
    );
    const mayResign = game.turn && isSeated(game);
    fill(
      this.#panels,
      !game.result && drawSeats(game, rules),
      drawGoals(game, rules),
      drawHistory(game, log, rules),
      mayResign && button("resign", () => this.resign(), { class: "quiet" }, words.resign),
    );
  }

  #listScoredHexes() {
    if (!this.scoreLine) return null;
    const { seat, goal } = this.scoreLine;
    return this.game.result.seats[seat].lines.find((line) => line.goal === goal).hexes;
  }
}
