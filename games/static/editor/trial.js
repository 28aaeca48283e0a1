/** A designer's trial of a scenario, with the play page's board and controls. */

import { fill, html } from "../play/dom.js";
import { Board } from "../play/game/board.js";
import { Choice } from "../play/game/choice.js";
import { drawControls, drawPrompt } from "../play/game/controls.js";
import { arrangeHand } from "../play/game/hand.js";
import { drawHistory, listRecentMoves, splitTurns } from "../play/game/history.js";
import { drawGoals, drawRules, explainTown } from "../play/game/reference.js";
import { drawScores } from "../play/game/score-sheet.js";
import { drawSeats } from "../play/game/seats.js";
import { drawStars } from "../play/lobby/scenarios.js";
import { notify } from "../play/notice.js";
import { Rulebook } from "../play/rulebook.js";
import { language, words } from "../play/words.js";
import { ask, readJson } from "./asking.js";

// What the play page expects of a server's game. A trial has no clock, no rating and no coach.
const GAME = { hints: false };
const SEAT = { bank_seconds: null, rating_change: null };

/** It has what the play page's panels read from a table. */
class Trial {
  isSending = false;
  scoreLine = null;
  #note = null;
  #save;
  #log;
  #board;
  #prompt = html("div", { class: "prompt", role: "status" });
  #controls = html("div", { class: "controls" });
  #told = html("div", { class: "note", role: "status" });
  #panels = html("div", { class: "panels" });

  constructor({ scenario, rules }, answer) {
    const texts = scenario.texts.find((one) => one.language === language) ?? scenario.texts[0];
    Object.assign(this, { rules: new Rulebook(rules), lesson: { ...scenario, text: texts?.text } });
    this.#accept(answer);
    this.#board = new Board(this.game, this.rules, {
      onPick: (hex, isUnsure) => this.#pickHex(hex, isUnsure),
      onAsk: (hex) => {
        this.#note = explainTown(this.game, hex, this.rules);
        this.#draw();
      },
    });
    const top = html("div", { class: "top" }, this.#prompt);
    const desk = html("section", { class: "panel desk" }, top, this.#controls, this.#told);
    desk.addEventListener("keydown", (event) => this.#board.takeArrow(event));
    const side = html("div", { class: "side" }, this.#panels, drawRules(this.rules));
    this.element = html("div", { class: "table" }, this.#board.element, desk, side);
    this.#draw();
  }

  get hasBuilt() {
    const turn = splitTurns(this.#log).at(-1);
    return turn?.isOver === false && turn.moves.some(({ type, tile }) => type === "build" && !tile);
  }

  async play(action) {
    if (this.isSending) return;
    [this.isSending, this.#note, this.choice] = [true, null, new Choice({ legal: [] })];
    this.#draw();
    const answer = await ask("", { save: this.#save, actions: JSON.stringify([action]) });
    notify(answer.failure ?? null, "error");
    if (answer.failure) this.choice = new Choice(this.game);
    else this.#accept(answer);
    this.isSending = false;
    this.#draw();
  }

  undo() {
    this.play({ type: "undo" });
  }

  confirmHex() {
    this.#pickHex(this.choice.chosen, false);
  }

  pickTile(tile) {
    const use = this.choice.findUse(tile);
    if (use) return this.play(use);
    this.choice.pickTile(tile);
    this.#draw();
  }

  pickScoreLine(line) {
    this.scoreLine = line;
    this.#draw();
  }

  #pickHex(hex, isUnsure) {
    const action = this.choice.pickHex(hex, isUnsure);
    if (action) this.play(action);
    else this.#draw();
  }

  #accept({ save, game, log }) {
    this.game = { ...game, ...GAME, seats: game.seats.map((seat) => ({ ...seat, ...SEAT })) };
    [this.#save, this.#log, this.choice] = [save, log, new Choice(game)];
    this.hand = arrangeHand(game, this.hand);
  }

  #draw() {
    const { game, rules, choice, scoreLine: line, isSending: sending } = this;
    const due = game.legal.length > 0;
    Object.assign(this.element.dataset, { status: game.status, due, sending, tips: true });
    this.#board.draw(game, {
      targets: choice.listTargets(),
      lifted: choice.origin,
      chosen: choice.preview,
      recent: listRecentMoves(this.#log, game.my_seat),
      advised: [],
      scored: line && game.result.seats[line.seat].lines.find((l) => l.goal === line.goal).hexes,
    });
    fill(this.#prompt, drawPrompt(this));
    const again = html("a", { class: "button primary", href: "" }, words.tryAgain);
    fill(
      this.#controls,
      game.turn && drawControls(this),
      game.result && [
        html("div", { class: "buttons" }, drawStars(game.stars ?? 0), again),
        drawScores(this),
      ],
    );
    const rule = choice.tile && rules.text(choice.tile);
    const told = game.turn && (this.#note ?? rule ?? this.lesson.text);
    fill(this.#told, told ? html("p", { class: "lesson" }, told) : null);
    fill(
      this.#panels,
      drawGoals(game, rules, this.lesson),
      drawSeats(game, rules),
      drawHistory(game, this.#log, rules),
    );
  }
}

const start = await ask("", {});
if (start.failure) notify(start.failure, "error");
else document.querySelector("main").replaceChildren(new Trial(readJson("facts"), start).element);
