/**
 * A client for Kingdom's REST API. It knows nothing of the page, so the folder can be copied.
 *
 * Four habits make it safe on a bad connection:
 * - A change to a game carries an idempotency key, which its retries share, so it happens once.
 * - Actions carry the version that the player saw, so they never land on another position.
 * - Every failure is a `Problem`. Go by its `code`; its message is for developers.
 * - The log is followed by version, so a new connection misses and repeats nothing.
 *
 * This file has the routes. `Connection` does the sending, the retrying and the following.
 */

import { Connection, makeKey } from "./connection.js";

export class Api {
  connection = new Connection();

  /** The key is as secret as the session, since a repeat with it gets the same guest. */
  signUp(app, name) {
    return this.#ask("POST", "/guests", { body: { app, name }, key: makeKey(), token: null });
  }

  refresh(refreshToken) {
    return this.#ask("POST", "/sessions", { body: { refresh_token: refreshToken }, token: null });
  }

  getMe(signal) {
    return this.#get("/me", signal);
  }

  rename(name) {
    return this.#ask("PATCH", "/me", { body: { name } });
  }

  eraseMe(token) {
    return this.#ask("DELETE", "/me", { token });
  }

  getRules(signal) {
    return this.#get("/rules", signal);
  }

  /** A page of the player's games with these statuses, last changed first. */
  listGames(statuses, { limit, cursor = "", signal }) {
    const query = new URLSearchParams({ status: statuses.join(), limit, cursor });
    return this.#get(`/games?${query}`, signal);
  }

  /** The newest that are open, and the last that has closed. */
  listChallenges(signal) {
    return this.#merge("/challenges", ["status=open&limit=5", "status=closed&limit=1"], signal);
  }

  getChallenge(id, signal) {
    return this.#get(`/challenges/${quote(id)}`, signal);
  }

  getChallengeLeaderboard(id, cursor, signal) {
    return this.#get(`/challenges/${quote(id)}/leaderboard?cursor=${cursor}`, signal);
  }

  attemptChallenge(id) {
    return this.#change(`/challenges/${quote(id)}/attempts`);
  }

  createTicket(wanted) {
    return this.#change("/tickets", wanted);
  }

  async listTickets(signal) {
    return (await this.#get("/tickets?limit=5", signal)).results;
  }

  cancelTicket(id) {
    return this.#ask("DELETE", `/tickets/${quote(id)}`);
  }

  /** The newest messages of a game, newest first. */
  async listMessages(id, signal) {
    return (await this.#get(`${locate(id)}/messages?limit=5`, signal)).results;
  }

  say(id, phrase) {
    return this.#change(`${locate(id)}/messages`, { phrase });
  }

  getGameAt(id, version, signal) {
    return this.#get(`${locate(id)}?version=${version}`, signal);
  }

  getGame(id, signal) {
    return this.#get(locate(id), signal);
  }

  createGame(options) {
    return this.#change("/games", options);
  }

  joinByCode(code) {
    return this.#change(`/invites/${quote(code)}/join`);
  }

  join(id) {
    return this.#change(`${locate(id)}/join`);
  }

  addBots(id, bot) {
    return this.#change(`${locate(id)}/bots`, { bot });
  }

  leave(id) {
    return this.#change(`${locate(id)}/leave`);
  }

  resign(id) {
    return this.#change(`${locate(id)}/resign`);
  }

  rematch(id) {
    return this.#change(`${locate(id)}/rematch`);
  }

  /** All of the actions happen or none does. If `game` is out of date, it is `stale_version`. */
  play(game, actions, signal) {
    const body = { actions, version: game.version };
    // The board already shows it, so it is tried for as long as the player stays.
    const options = { body, key: makeKey(), retries: Infinity, signal };
    return this.#ask("POST", `${locate(game.id)}/actions`, options);
  }

  getHint(id, signal) {
    return this.connection.askUntilReady(`${locate(id)}/hint`, signal);
  }

  getReview(id, signal) {
    return this.connection.askUntilReady(`${locate(id)}/review`, signal);
  }

  /** Kingdom sends no notification about a version that the player has seen. */
  markSeen({ id, version }) {
    return this.#ask("POST", `${locate(id)}/seen`, { body: { version } });
  }

  retry(id, version) {
    return this.#change(`${locate(id)}/retry`, { version });
  }

  getInvite(code, signal) {
    return this.#get(`/invites/${quote(code)}`, signal);
  }

  listScenarios(signal) {
    return this.#list("/scenarios", signal);
  }

  startScenario(slug) {
    return this.#change(`/scenarios/${quote(slug)}/games`);
  }

  listLadders(signal) {
    return this.#list("/ladders", signal);
  }

  getLadder(slug, signal) {
    return this.#get(`/ladders/${quote(slug)}`, signal);
  }

  getLadderLeaderboard(slug, cursor, signal) {
    return this.#get(`/leaderboard?ladder=${quote(slug)}&cursor=${cursor}`, signal);
  }

  /** The newest that the player has entered, and the newest that can be entered. */
  listTournaments(signal) {
    return this.#merge("/tournaments", ["joined=true&limit=5", "status=waiting&limit=5"], signal);
  }

  getTournament(id, signal) {
    return this.#get(`/tournaments/${quote(id)}`, signal);
  }

  getStandings(id, cursor, signal) {
    return this.#get(`/tournaments/${quote(id)}/standings?cursor=${cursor}`, signal);
  }

  setEntered(id, isEntered) {
    return this.#ask("POST", `/tournaments/${quote(id)}/${isEntered ? "join" : "leave"}`);
  }

  getPlayer(id, signal) {
    return this.#get(`/players/${quote(id)}`, signal);
  }

  listFriends(signal) {
    return this.#list("/me/friends", signal);
  }

  /** `whom` is `{code}` or `{player}`. If they have asked already, this accepts. */
  addFriend(whom) {
    return this.#ask("POST", "/me/friends", { body: whom });
  }

  removeFriend(id) {
    return this.#ask("DELETE", `/me/friends/${quote(id)}`);
  }

  listBlocks(signal) {
    return this.#list("/me/blocks", signal);
  }

  setBlocked(id, isBlocked) {
    return this.#ask(isBlocked ? "PUT" : "DELETE", `/me/blocks/${quote(id)}`);
  }

  report(complaint) {
    return this.#change("/reports", complaint);
  }

  putDevice(id, device) {
    return this.#ask("PUT", `/me/devices/${quote(id)}`, { body: device });
  }

  deleteDevice(id) {
    return this.#ask("DELETE", `/me/devices/${quote(id)}`);
  }

  /** Yields each log entry above the version `after`, once and in order, until the game ends. */
  async *follow(id, { after = 0, ...options } = {}) {
    const paths = { stream: `${locate(id)}/stream`, list: `${locate(id)}/log` };
    for await (const entry of this.connection.follow(paths, after, options)) {
      yield entry;
      if (["finished", "aborted"].includes(entry.type)) return;
    }
  }

  /** Yields each of the player's events from now on. `onConnection` tells when that is. */
  followEvents(options) {
    return this.connection.follow({ stream: "/events/stream", list: "/events" }, "now", options);
  }

  /** Every page of a list that has a cap. */
  async #list(path, signal, cursor = "") {
    const { results, next } = await this.#get(`${path}?limit=100&cursor=${cursor}`, signal);
    return next ? [...results, ...(await this.#list(path, signal, next))] : results;
  }

  /** The first pages of several queries, with each row once. */
  async #merge(path, queries, signal) {
    const pages = await Promise.all(queries.map((query) => this.#get(`${path}?${query}`, signal)));
    const rows = pages.flatMap(({ results }) => results);
    return [...new Map(rows.map((row) => [row.id, row])).values()];
  }

  #get(path, signal) {
    return this.#ask("GET", path, { signal });
  }

  #change(path, body) {
    return this.#ask("POST", path, { body, key: makeKey() });
  }

  #ask(method, path, options) {
    return this.connection.ask(method, path, options);
  }
}

const quote = encodeURIComponent;

function locate(id) {
  return `/games/${quote(id)}`;
}
