/** The screen of one game, from waiting for friends to the score sheet and the review. */

import { button, fill, html } from "../dom.js";
import { Board } from "../game/board.js";
import { drawChat, quote } from "../game/chat.js";
import { Choice } from "../game/choice.js";
import { drawControls, drawPrompt } from "../game/controls.js";
import { startCountdown } from "../game/countdown.js";
import { readAftermath } from "../game/endings.js";
import { wantsTips } from "../game/guide.js";
import { arrangeHand } from "../game/hand.js";
import { Hint } from "../game/hint.js";
import { drawHistory, isDeed, listRecentMoves, splitTurns } from "../game/history.js";
import { drawNote } from "../game/notes.js";
import { Past, drawStepper } from "../game/past.js";
import { drawGoals, drawRules, explainTown } from "../game/reference.js";
import { drawReview } from "../game/review.js";
import { drawScoreSheet, drawWayBack } from "../game/score-sheet.js";
import { drawSeats, isSeated } from "../game/seats.js";
import { drawWaitingRoom } from "../game/waiting-room.js";
import { listAll } from "../lists.js";
import { blameTable } from "../problems.js";
import { LOBBY, locateGame } from "../routes.js";
import { tellName, words } from "../words.js";

export async function showTable(page, gameId) {
  const { api, signal } = page;
  let table = null;
  const live = api.game(gameId, { signal, onChange: () => table?.redraw() });
  const game = await live.ready;
  const lessons = game.scenario ? await listAll(api, "/scenarios", signal) : [];
  table = new Table(page, live, lessons);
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
  hand;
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
  /** Whether the locks in `lessons` still hold after the game's end, which may open some. */
  knowsLocks;
  /** What the game's end did to the player's ratings and contest. */
  aftermath = {};
  #live;
  #board;
  #asking = null;
  #undosWanted = 0;
  #toldVersion = null;
  /** The game forgets who had a seat, so the names that this screen has shown are kept. */
  #names = new Map();
  #seenVersion = 0;
  #tick = () => {};
  #countdown = html("div", { class: "countdown", role: "timer" });
  #prompt = html("div", { class: "prompt", role: "status" });
  #controls = html("div", { class: "controls" });
  #note = html("div", { class: "note", role: "status" });
  #panels = html("div", { class: "panels" });
  #element;

  constructor(page, live, lessons) {
    const [{ rules, me }, { game }] = [page, live];
    Object.assign(this, { page, rules, me, game, lessons, choice: new Choice(game) });
    this.#live = live;
    this.knowsLocks = lessons.every(({ locked }) => !locked);
    this.#board = new Board(game, rules, {
      onPick: (hex, isUnsure) => this.#pickHex(hex, isUnsure),
      onAsk: (hex) => this.tell(explainTown(this.game, hex, rules)),
    });
    const top = html("div", { class: "top" }, this.#prompt, this.#countdown);
    const desk = html("section", { class: "panel desk" }, top, this.#controls, this.#note);
    desk.addEventListener("keydown", (event) => this.#board.takeArrow(event));
    const side = html("div", { class: "side" }, this.#panels, drawRules(rules));
    this.#element = html("div", { class: "table" }, this.#board.element, desk, side);
  }

  /** The log up to the version that the server last showed. */
  get log() {
    return this.#live.log.filter((entry) => entry.version <= this.#live.confirmed.version);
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

  get isUndoing() {
    return this.#undosWanted > 0;
  }

  /** The changes after this version are news. At first, the player's last action is among them. */
  get toldVersion() {
    const { my_seat: mine } = this.game;
    const [previous] = splitTurns(this.log).slice(-2);
    // A retry's copied actions are the player's too, and a stand-in's are not.
    const isAction = (entry) => isDeed(entry) || entry.type === "end_turn";
    const own = this.log.findLast((e) => e.seat === mine && e.by !== "bot" && isAction(e));
    const start = (isSeated(this.game) ? own : previous?.moves[0])?.version ?? 1;
    return this.#toldVersion ?? start - 1;
  }

  /** Null stands for the player themself. */
  nameSeat = (seat) =>
    seat === this.game.my_seat ? null : this.rules.nameSitter(this.game.seats[seat]);

  nameLeaver = (seat) => this.#names.get(seat) ?? words.somePlayer;

  /** Whether the turn's first mandatory build has been made. */
  get hasBuilt() {
    const turn = splitTurns(this.#live.log).at(-1);
    const made = [...(turn && !turn.isOver ? turn.moves : []), ...this.#live.pending];
    return made.some(({ type, tile }) => type === "build" && !tile);
  }

  /** Resolves once the game has ended and its whole log has come. */
  open() {
    const { root, signal, news, report } = this.page;
    // A build that the server does not have yet would wait until this game is opened again.
    addEventListener("beforeunload", (event) => this.isSending && event.preventDefault(), {
      signal,
    });
    signal.addEventListener("abort", () => this.#asking?.abort());
    root.replaceChildren(this.#element);
    // A watcher taps no hex, and the next move may be anywhere.
    if (this.game.my_seat === null) this.#board.reveal();
    this.redraw();
    this.#tick = startCountdown(this.#countdown, () => this.game, signal);
    const isChat = ({ type, data }) => type === "message.sent" && data.game === this.game.id;
    news.watch(isChat, () => this.#readMessages().catch(report), signal);
    // An offer of a rematch, or its end, is an event of another game.
    const isElsewhere = ({ data }) => data.game !== this.game.id && this.game.result;
    const reread = async () => {
      this.#live.accept(await this.#get(""));
      await this.#readAftermath();
    };
    news.watch(isElsewhere, () => reread().catch(report), signal);
    return this.#live.done
      .then(() => Promise.all([this.#readLocks(), this.#readAftermath()]))
      .catch(report);
  }

  tell(note) {
    this.note = note;
    this.redraw();
  }

  dismissNote() {
    this.#toldVersion = this.game.version;
    this.tell(null);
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
    [this.hint, this.note] = [this.hint?.skip(actions), null];
    // What an action that is still on its way brings about has yet to be told.
    this.#toldVersion = this.#live.confirmed.version;
    return this.#live.play(...actions).catch((error) => void this.page.report(error));
  }

  /** Only the server knows whether another undo is allowed, so each waits for the one before. */
  async undo() {
    if (this.#undosWanted++ > 0) return;
    let game;
    do game = await this.play({ type: "undo" });
    while (--this.#undosWanted > 0 && game && new Choice(game).allows("undo"));
    this.#undosWanted = 0;
    this.redraw();
  }

  /** Not an `attempt`, so that the player can play on while the hint is being worked out. */
  async askForHint() {
    const asking = (this.#asking = new AbortController());
    this.hint = new Hint({ version: this.game.version });
    this.dismissNote();
    try {
      this.hint = new Hint(await this.#get("/hint", {}, asking.signal));
    } catch (error) {
      this.hint = null;
      this.page.report(error);
    }
    this.redraw();
    this.#board.showAdvice();
  }

  async askForReview() {
    this.review = {};
    this.redraw();
    this.review = await this.#get("/review").catch(this.page.report);
    this.redraw();
  }

  replay() {
    this.showPast(Past.ofLog(this.log));
  }

  /** With null, the board shows the game's end again. */
  showPast(past) {
    this.page.attempt(async () => {
      if (past) past.game = await this.#get("", { version: past.step.version });
      [this.past, this.scoreLine] = [past, null];
      this.redraw();
      this.#board.reveal();
    });
  }

  retry(version) {
    this.#goToNew("/retry", { version });
  }

  say(phrase) {
    this.page.attempt(() => this.#post("/messages", { phrase }).then(() => this.#readMessages()));
  }

  join() {
    this.#change("/join");
  }

  addBots(level) {
    this.#change("/bots", { bot: level });
  }

  resign() {
    if (confirm(words.reallyResign)) this.#change("/resign");
  }

  leave() {
    const { attempt, reopen } = this.page;
    attempt(async () => {
      // Whoever leaves a private game may no longer see it.
      this.#live.close();
      try {
        await this.#post("/leave");
        location.assign(LOBBY);
      } catch (error) {
        reopen();
        throw error;
      }
    });
  }

  rematch() {
    this.#goToNew("/rematch");
  }

  redraw() {
    if (this.page.signal.aborted) return;
    this.#update();
    const { game, rules, log } = this;
    const due = game.legal.length > 0;
    document.title = due ? `${words.yourTurn} · Kingdom` : "Kingdom";
    const { status, version } = game;
    const [sending, tips] = [this.isSending, Boolean(this.lesson) || wantsTips()];
    const playing = Boolean(game.turn) && isSeated(game);
    Object.assign(this.#element.dataset, { status, version, due, playing, sending, tips });

    this.#drawBoard(log);
    this.#tick();
    fill(this.#prompt, drawPrompt(this));
    fill(
      this.#controls,
      status === "waiting" && drawWaitingRoom(this),
      status === "aborted" && drawWayBack(game),
      game.turn && drawControls(this),
      game.result && (this.past ? drawStepper(this) : drawScoreSheet(this)),
    );
    fill(this.#note, drawNote(this));
    // A challenge's review comes once it has closed, and so does its seed.
    const mayReview = game.result && game.deck.seed;
    fill(
      this.#panels,
      mayReview && drawReview(this),
      game.result && !mayReview && html("p", { class: "aside" }, words.reviewLater),
      drawGoals(game, rules, this.lesson),
      drawSeats(game, rules),
      this.#mayChat && drawChat(this),
      drawHistory(game, log, rules),
      playing && button("resign", () => this.resign(), { class: "quiet" }, words.resign),
    );
  }

  /** Take the newest game, and drop whatever was picked or asked for an earlier one. */
  #update() {
    const shown = this.game;
    const game = (this.game = this.#live.game);
    const sign = ({ version, legal }) => JSON.stringify([version, legal]);
    if (sign(shown) !== sign(game)) this.choice = this.choice.carryOver(game);
    if (this.hint && this.hint.version !== game.version) this.hint = null;
    this.hand = arrangeHand(game, this.hand);
    for (const { seat, player } of game.seats) if (player) this.#names.set(seat, tellName(player));
    this.#markSeen();
  }

  /** So that no notification comes about what the player is looking at. */
  #markSeen() {
    const { push, me, report } = this.page;
    const game = this.#live.confirmed;
    const isNews = game.version > this.#seenVersion && (game.legal.length > 0 || game.result);
    if (!isNews || document.hidden || game.my_seat === null || !push.isOn(me)) return;
    this.#seenVersion = game.version;
    this.#post("/seen", { version: game.version }).catch(report);
  }

  get #mayChat() {
    const { seats, my_seat: mine } = this.game;
    const talkers = seats.filter((seat) => seat.player && seat.status !== "invited");
    return this.me.app.chat !== "off" && talkers.length > 1 && talkers.includes(seats[mine]);
  }

  #drawBoard(log) {
    const { game, past, choice, scoreLine: line } = this;
    const recent = line ? [] : listRecentMoves(log, game.my_seat);
    const hint = past ? new Hint({ actions: past.step.preferred }) : this.hint;
    this.#board.draw(past?.game ?? game, {
      targets: choice.listTargets(),
      lifted: choice.origin,
      chosen: choice.preview,
      recent: past?.step.played.filter(({ to }) => to) ?? recent,
      advised: hint?.listSteps() ?? [],
      scored: line && game.result.seats[line.seat].lines.find((l) => l.goal === line.goal).hexes,
    });
  }

  /** On a phone the chat is out of sight, so a new message is a note as well. */
  async #readMessages() {
    if (!this.#mayChat) return;
    const known = this.messages[0]?.id;
    this.messages = (await this.#get("/messages", { limit: 5 })).results;
    const [newest] = this.messages;
    const isNew = newest && newest.id !== known && newest.player.id !== this.me.id;
    this.tell(isNew ? quote(newest, this.rules) : this.note);
  }

  async #readLocks() {
    const { api, signal } = this.page;
    if (this.knowsLocks || signal.aborted) return;
    [this.lessons, this.knowsLocks] = [await listAll(api, "/scenarios", signal), true];
    this.redraw();
  }

  async #readAftermath() {
    const { game } = this.#live;
    if (!game.result || game.my_seat === null || this.page.signal.aborted) return;
    this.aftermath = await readAftermath(this.page, game);
    this.redraw();
  }

  #goToNew(path, body) {
    this.page.attempt(async () =>
      location.assign(locateGame((await this.#post(path, body).catch(blameTable)).id)),
    );
  }

  #change(path, body) {
    this.page.attempt(async () =>
      this.#live.accept(await this.#post(path, body).catch(blameTable)),
    );
  }

  #get(path, query, signal = this.page.signal) {
    return this.page.api.request("GET", `/games/${this.game.id}${path}`, query, { signal });
  }

  #post(path, body) {
    return this.page.api.request("POST", `/games/${this.game.id}${path}`, body);
  }

  #pickHex(hex, isUnsure) {
    const action = this.choice.pickHex(hex, isUnsure);
    if (action) this.play(action);
    else this.redraw();
  }
}
