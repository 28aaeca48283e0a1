/** The screen of one game, from waiting for friends to the score sheet and the review. */

import { LiveGame } from "../client/live-game.js";
import { button, fill, html } from "../dom.js";
import { Board } from "../game/board.js";
import { drawChat, quote } from "../game/chat.js";
import { Choice } from "../game/choice.js";
import { drawControls, drawPrompt } from "../game/controls.js";
import { startCountdown } from "../game/countdown.js";
import { forecast } from "../game/forecast.js";
import { wantsTips } from "../game/guide.js";
import { Hint } from "../game/hint.js";
import { drawHistory, listRecentMoves, splitTurns } from "../game/history.js";
import { drawNote, explainLosses } from "../game/notes.js";
import { Past, drawStepper } from "../game/past.js";
import { drawGoals, drawRules, explainTown } from "../game/reference.js";
import { drawReview } from "../game/review.js";
import { drawScoreSheet } from "../game/score-sheet.js";
import { drawSeats, isSeated } from "../game/seats.js";
import { drawWaitingRoom } from "../game/waiting-room.js";
import { LOBBY, locateGame } from "../routes.js";
import { words } from "../words.js";

export async function showTable(page, gameId) {
  const game = await page.api.getGame(gameId, page.signal);
  const lessons = game.scenario ? await page.api.listScenarios(page.signal) : [];
  const table = new Table(page, game, lessons);
  return { table, following: table.open() };
}

export async function showReplay(page, gameId) {
  const { table, following } = await showTable(page, gameId);
  if (table.game.result) following.then(() => page.signal.aborted || table.replay());
}

/** Holds what the player has picked and does what they ask. The panels draw from it. */
class Table {
  /** With the pending actions shown as done. */
  game;
  hint = null;
  messages = [];
  /** Without `turns`, it has been asked for and has not come yet. */
  review = null;
  /** The turn of a review or a replay that the board shows. */
  past = null;
  /** What to tell the player until they act or dismiss it, such as what a town does. */
  note = null;
  /** The line of the score sheet whose hexes are lit: `{seat, goal}`. */
  scoreLine = null;
  #live;
  #board;
  #following = new AbortController();
  #asking = null;
  #lastAction = null;
  #seenVersion = 0;
  #tick = () => {};
  #countdown = html("div", { class: "countdown", role: "timer" });
  #prompt = html("div", { class: "prompt", role: "status" });
  #controls = html("div", { class: "controls" });
  #note = html("div", { class: "note", role: "status" });
  #panels = html("div", { class: "panels" });
  #element;

  constructor(page, game, lessons) {
    const { api, rules, me, report } = page;
    Object.assign(this, { page, rules, me, game, lessons, choice: new Choice(game) });
    this.#live = new LiveGame(api, game, () => this.redraw(), report);
    this.#board = new Board(game, rules, {
      onPick: (hex, isUnsure) => this.#pickHex(hex, isUnsure),
      onAsk: (hex) => this.tell(explainTown(this.game, hex, rules)),
    });
    const top = html("div", { class: "top" }, this.#prompt, this.#countdown);
    const desk = html("section", { class: "panel desk" }, top, this.#controls, this.#note);
    const side = html("div", { class: "side" }, this.#panels, drawRules(rules));
    this.#element = html("div", { class: "table" }, this.#board.element, desk, side);
  }

  /** The log up to the version that the server last showed. */
  get log() {
    return this.#live.log.filter((entry) => entry.version <= this.#live.game.version);
  }

  get lesson() {
    return this.lessons.find(({ slug }) => slug === this.game.scenario);
  }

  get isConnected() {
    return this.#live.isConnected;
  }

  get isSending() {
    return this.#live.pending.length > 0;
  }

  /** Whether the turn's first mandatory build has been made. */
  get hasBuilt() {
    const turn = splitTurns(this.#live.log).at(-1);
    const made = [...(turn && !turn.isOver ? turn.moves : []), ...this.#live.pending];
    return made.some(({ type, tile }) => type === "build" && !tile);
  }

  /** Resolves once the game has ended and its whole log has come. */
  open() {
    const { root, api, signal, news, report } = this.page;
    signal.addEventListener("abort", () => this.#following.abort());
    // A build that shows on the board and is not yet stored would be lost in silence.
    addEventListener("beforeunload", (event) => this.isSending && event.preventDefault(), {
      signal,
    });
    root.replaceChildren(this.#element);
    this.redraw();
    const findSecondsLeft = () =>
      (Date.parse(this.game.turn?.deadline) - api.connection.now) / 1000;
    this.#tick = startCountdown(this.#countdown, findSecondsLeft, signal);
    const isChat = ({ type, data }) => type === "message.sent" && data.game === this.game.id;
    news.watch(isChat, () => this.#readMessages().catch(report), signal);
    // An offer of a rematch, or its end, is an event of another game.
    const isElsewhere = ({ data }) => data.game !== this.game.id && this.game.result;
    const reread = async () => this.#live.accept(await api.getGame(this.game.id, signal));
    news.watch(isElsewhere, () => reread().catch(report), signal);
    return this.#live.follow(this.#following.signal);
  }

  tell(note) {
    this.note = note;
    this.redraw();
  }

  confirmHex() {
    this.#pickHex(this.choice.chosen, false);
  }

  pickTile(tile) {
    const use = this.choice.findUse(tile);
    if (use) return this.play(use);
    this.choice.pickTile(tile);
    this.redraw();
  }

  pickScoreLine(line) {
    [this.scoreLine, this.past] = [line, null];
    this.redraw();
    this.#board.reveal();
  }

  /** They show at once, and are sent behind the scenes, even if the player goes to the lobby. */
  play(...actions) {
    this.#asking?.abort();
    [this.hint, this.note, this.#lastAction] = [this.hint?.skip(actions), null, actions.at(-1)];
    this.#live.play(actions).catch(this.page.report);
  }

  /** Not an `attempt`, so that the player can play on while the hint is being worked out. */
  async askForHint() {
    const { api, signal, report } = this.page;
    this.#asking = new AbortController();
    [this.hint, this.note] = [new Hint({ version: this.game.version }), null];
    this.redraw();
    try {
      const either = AbortSignal.any([signal, this.#asking.signal]);
      this.hint = new Hint(await api.getHint(this.game.id, either));
    } catch (error) {
      this.hint = null;
      report(error);
    }
    this.redraw();
    this.#board.showAdvice();
  }

  async askForReview() {
    const { api, signal, report } = this.page;
    this.review = {};
    this.redraw();
    this.review = await api.getReview(this.game.id, signal).catch(report);
    this.redraw();
  }

  replay() {
    this.showPast(Past.ofLog(this.log));
  }

  /** With null, the board shows the game's end again. */
  showPast(past) {
    const { api, attempt, signal } = this.page;
    attempt(async () => {
      if (past) past.game = await api.getGameAt(this.game.id, past.step.version, signal);
      [this.past, this.scoreLine] = [past, null];
      this.redraw();
      this.#board.reveal();
    });
  }

  retry(version) {
    this.#goToNew((api, id) => api.retry(id, version));
  }

  say(phrase) {
    const { api, attempt } = this.page;
    attempt(() => api.say(this.game.id, phrase).then(() => this.#readMessages()));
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
    const { api, attempt, reopen } = this.page;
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
    this.#goToNew((api, id) => api.rematch(id));
  }

  redraw() {
    if (this.page.signal.aborted) return;
    this.#update();
    const { game, rules, log } = this;
    const hadFocus = this.#controls.contains(document.activeElement);
    const due = game.legal.length > 0;
    document.title = due ? `${words.yourTurn} · Kingdom` : "Kingdom";
    const { status, version } = game;
    const [sending, tips] = [this.isSending, Boolean(this.lesson) || wantsTips()];
    Object.assign(this.#element.dataset, { status, version, due, sending, tips });

    this.#drawBoard(log);
    this.#tick();
    fill(this.#prompt, drawPrompt(this));
    fill(
      this.#controls,
      status === "waiting" && drawWaitingRoom(this),
      game.turn && drawControls(this),
      game.result && (this.past ? drawStepper(this) : drawScoreSheet(this)),
    );
    fill(this.#note, drawNote(this));
    // A button that has done its work is often disabled, and play goes on from the board.
    if (hadFocus && !this.#controls.contains(document.activeElement)) this.#board.focus();
    const mayResign = game.turn && isSeated(game);
    // A challenge's review comes once it has closed, and so does its seed.
    const mayReview = game.result && game.deck.seed;
    fill(
      this.#panels,
      mayReview && drawReview(this),
      drawGoals(game, rules),
      drawSeats(game, rules),
      this.#mayChat && drawChat(this),
      drawHistory(game, log, rules),
      mayResign && button("resign", () => this.resign(), { class: "quiet" }, words.resign),
    );
  }

  /** Take the newest game, and drop whatever was picked or asked for an earlier one. */
  #update() {
    const shown = this.game;
    const game = (this.game = forecast(this.#live.game, this.#live.pending));
    const sign = ({ version, legal }) => JSON.stringify([version, legal]);
    if (sign(shown) !== sign(game)) this.choice = this.choice.carryOver(game);
    if (this.hint && this.hint.version !== game.version) this.hint = null;
    if (this.#lastAction?.type !== "undo" || game.turn?.seat !== game.my_seat) {
      this.note = explainLosses(shown, game, this.rules) || this.note;
    }
    this.#markSeen();
  }

  /** So that no notification comes about what the player is looking at. */
  #markSeen() {
    const { api, push, me, report } = this.page;
    const { game } = this.#live;
    const isNews = game.version > this.#seenVersion && (game.legal.length > 0 || game.result);
    if (!isNews || document.hidden || game.my_seat === null || !push.isOn(me)) return;
    this.#seenVersion = game.version;
    api.markSeen(game).catch(report);
  }

  get #mayChat() {
    const { seats, my_seat: mine } = this.game;
    const talkers = seats.filter((seat) => seat.player && seat.status !== "invited");
    return this.me.app.chat !== "off" && talkers.length > 1 && talkers.includes(seats[mine]);
  }

  #drawBoard(log) {
    const { game, past, choice, scoreLine: line } = this;
    const recent = game.result ? [] : listRecentMoves(log, game.my_seat);
    const hint = past ? new Hint({ actions: past.step.preferred }) : this.hint;
    this.#board.draw(past?.game ?? game, {
      targets: choice.listTargets(),
      lifted: choice.origin,
      chosen: choice.chosen,
      recent: past?.step.played.filter(({ to }) => to) ?? recent,
      advised: hint?.listSteps() ?? [],
      scored: line && game.result.seats[line.seat].lines.find((l) => l.goal === line.goal).hexes,
    });
  }

  /** On a phone the chat is out of sight, so a new message is a note as well. */
  async #readMessages() {
    if (!this.#mayChat) return;
    const known = this.messages[0]?.id;
    this.messages = await this.page.api.listMessages(this.game.id, this.page.signal);
    const [newest] = this.messages;
    const isNew = newest && newest.id !== known && newest.player.id !== this.me.id;
    this.tell(isNew ? quote(newest, this.rules) : this.note);
  }

  #goToNew(create) {
    const { api, attempt } = this.page;
    attempt(async () => location.assign(locateGame((await create(api, this.game.id)).id)));
  }

  #change(call) {
    this.page.attempt(async () => this.#live.accept(await call(this.page.api, this.game.id)));
  }

  #pickHex(hex, isUnsure) {
    const action = this.choice.pickHex(hex, isUnsure);
    if (action) this.play(action);
    else this.redraw();
  }
}
