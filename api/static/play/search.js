/** The player's one search for an opponent, in a bar that stays from one screen to the next. */

import { button, fill, html } from "./dom.js";
import { listFirst } from "./lists.js";
import { notify } from "./notice.js";
import { blameContest } from "./problems.js";
import { locateGame } from "./routes.js";
import { recall, remember } from "./storage.js";
import { countSecondsTo, tellDuration, tellTime, words } from "./words.js";

// The server matches a player into one game at a time whose turns are shorter than this.
const FAST_SECONDS = 600;
// No event tells that a ticket has expired, so one that is past its time is read this often.
const OVERDUE_SECONDS = 3;

export class Search {
  #api;
  #attempt;
  #bar = document.querySelector(".search");
  /** The ticket that the bar shows, with its `season` and `obstacle`. */
  #ticket = null;
  /** Counts reads and changes, so that a late answer can't undo a newer one. */
  #turn = 0;
  #readAt = 0;

  constructor({ api, news, attempt, report }) {
    [this.#api, this.#attempt] = [api, attempt];
    const read = () => this.#read().catch(report);
    const matters = ({ type }) => type.startsWith("game.");
    news.watch(matters, read, new AbortController().signal);
    addEventListener("hashchange", () => this.#ticket?.game && this.forget());
    setInterval(() => (this.#isOverdue ? read() : this.#draw()), 1000);
  }

  /** The server would take a second ticket, and match both. */
  async start(terms) {
    const wasWaiting = this.#isWaiting;
    if (await this.#read()) return notify(words.alreadySearching, "news");
    if (wasWaiting) return;
    this.#take(await this.#api.request("POST", "/tickets", terms).catch(blameContest));
    await this.#read();
  }

  forget() {
    this.#take(null);
  }

  get #isWaiting() {
    return this.#ticket?.status === "waiting";
  }

  get #isOverdue() {
    const isDue = performance.now() - this.#readAt > OVERDUE_SECONDS * 1000;
    return isDue && this.#isWaiting && countSecondsTo(this.#ticket.expires_at) < 0;
  }

  /** Resolves to whether a ticket waits. */
  async #read() {
    const turn = ++this.#turn;
    this.#readAt = performance.now();
    const tickets = await listFirst(this.#api, "/tickets", [{ limit: 20 }]);
    const waiting = tickets.find(({ status }) => status === "waiting");
    const followed = tickets.find(({ id }) => id === (this.#ticket?.id ?? recall("ticket")));
    const ticket = followed?.game ? followed : (waiting ?? followed);
    const facts = ticket && !ticket.game && (await this.#readFacts(ticket, tickets));
    if (turn === this.#turn) this.#take(ticket && { ...ticket, ...facts });
    return Boolean(waiting);
  }

  async #readFacts(ticket, tickets) {
    const isFast = ({ turn_seconds: seconds }) => seconds !== null && seconds < FAST_SECONDS;
    const listFast = async (path, query) =>
      isFast(ticket) ? (await listFirst(this.#api, path, [query])).filter(isFast) : [];
    const [season, games, cups] = await Promise.all([
      ticket.ladder && this.#api.request("GET", `/ladders/${ticket.ladder}`),
      listFast("/games", { status: "active" }),
      listFast("/tournaments", { status: "active", joined: true }),
    ]);
    // A game does not say whether it came from matchmaking, but its ticket names it.
    const hasMatch = games.some(({ id }) => tickets.some(({ game }) => game === id));
    return { season, obstacle: cups.length > 0 ? "tournament" : hasMatch && "match" };
  }

  /** A board must not be swapped or moved under a finger, so in a game the bar stays, with a link. */
  #take(ticket) {
    const match = ticket?.game && locateGame(ticket.game);
    const isNews = match && (this.#isWaiting || this.#ticket?.game) && match !== location.hash;
    const stays = isNews && document.querySelector("[data-playing=true]");
    const opens = isNews && !stays && this.#isWaiting;
    this.#turn += 1;
    this.#ticket = match && !stays ? null : ticket;
    remember("ticket", this.#ticket?.id ?? null);
    this.#draw();
    if (opens) location.assign(match);
  }

  /** A ticket that was matched first stays so. */
  async #cancel() {
    const ticket = await this.#api.request("DELETE", `/tickets/${this.#ticket.id}`);
    this.#take(ticket?.game ? ticket : null);
  }

  #draw() {
    const ticket = this.#ticket;
    if (!ticket) return fill(this.#bar);
    const text = this.#isWaiting ? explainWait(ticket) : explainEnd(ticket);
    fill(
      this.#bar,
      html("p", {}, ticket.season && html("strong", {}, ticket.season.name, ": "), text),
      this.#isWaiting
        ? button(`cancel ${ticket.id}`, () => this.#attempt(() => this.#cancel()), {}, words.cancel)
        : button("forget", () => this.forget(), {}, words.dismiss),
    );
  }
}

function explainWait({ held_until: held, obstacle, bots_after_seconds: botsAfter }) {
  if (countSecondsTo(held) > 0) return words.heldBack(tellTime(held));
  if (obstacle) return words.searchObstacles[obstacle];
  return botsAfter === null ? words.looking : words.lookingOrBot;
}

function explainEnd({ status, game, season, created_at: created, expires_at: expires }) {
  if (game) return html("a", { href: locateGame(game) }, words.matchFound);
  const seconds = Math.round((Date.parse(expires) - Date.parse(created)) / 1000);
  if (status === "expired") return words.searchExpired(tellDuration(seconds));
  return season && season.status !== "open"
    ? words.seasonStatuses[season.status]
    : words.searchCancelled;
}
