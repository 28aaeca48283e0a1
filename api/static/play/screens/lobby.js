/** The player's games, the contests, and the ways to a new game. It keeps itself up to date. */

import { button, fill, html, panel } from "../dom.js";
import { drawRules } from "../game/reference.js";
import { listAll, listFirst } from "../lists.js";
import { drawGames } from "../lobby/games.js";
import { drawMatchmaking } from "../lobby/matchmaking.js";
import { drawNewGame } from "../lobby/new-game.js";
import { drawSeries } from "../lobby/scenarios.js";
import { ACCOUNT, RATINGS, WATCH, locate } from "../routes.js";
import { IS_FORGETFUL } from "../storage.js";
import { tellName, words } from "../words.js";
import { drawInvitation, nameChallenge } from "./challenge.js";
import { drawFriends } from "./friends.js";
import { drawLadder, readStats } from "./ladder.js";
import { readPages } from "./ranking.js";
import { addOwnPart, drawTournament } from "./tournament.js";

const PAGE = 5;
const UNFINISHED = ["waiting", "active", "scoring"];
const ENDED = ["finished", "aborted"];
// The newest challenges that are open, and the last that has closed.
const CHALLENGES = [
  { status: "open", limit: PAGE },
  { status: "closed", limit: 1 },
];
// The newest tournaments that the player has entered, and the newest that can be entered.
const TOURNAMENTS = [
  { joined: true, limit: PAGE },
  { status: "waiting", limit: PAGE },
];

export async function showLobby(page) {
  const { api, signal } = page;
  const lobby = new Lobby(page, await listAll(api, "/scenarios", signal));
  await lobby.read();
  lobby.open();
}

class Lobby {
  #page;
  #scenarios;
  #newGame;
  #greeting = html("h1", {});
  #top = html("div", { class: "panels" });
  #bottom = html("div", { class: "panels" });
  #finishedPages = 1;

  constructor(page, scenarios) {
    this.#page = { ...page, refresh: () => this.read() };
    this.#scenarios = scenarios;
    this.#newGame = drawNewGame(page);
  }

  open() {
    const { root, rules, news, signal, report } = this.#page;
    const parts = [this.#top, this.#newGame.element, this.#bottom, drawRules(rules)];
    const keep = html("a", { href: ACCOUNT }, words.keepAccount);
    const warning = IS_FORGETFUL && html("p", { class: "aside" }, words.keptForAWeek, " ", keep);
    root.replaceChildren(html("div", { class: "column" }, this.#greeting, warning, parts));
    const matters = ({ type }) => type !== "message.sent";
    news.watch(matters, () => this.read().catch(report), signal);
  }

  async read() {
    const [page, { api, signal, attempt }] = [this.#page, this.#page];
    const get = (path, query) => api.request("GET", path, query, { signal });
    const readFinished = (cursor) =>
      get("/games", { status: ENDED, limit: cursor ? 4 * PAGE : PAGE, cursor });
    const [me, stats, unfinished, finished, friends, challenges, ladders, listed] =
      await Promise.all([
        get("/me"),
        readStats(page),
        get("/games", { status: UNFINISHED, limit: 100 }),
        readPages(readFinished, this.#finishedPages),
        listAll(api, "/me/friends", signal),
        listFirst(api, "/challenges", CHALLENGES, signal),
        listAll(api, "/ladders", signal),
        listFirst(api, "/tournaments", TOURNAMENTS, signal),
      ]);
    const cups = await this.#readCups(listed, finished.results.slice(0, PAGE));
    const isNewcomer = finished.results.every(({ scenario, result }) => scenario || !result);
    const tutorial = drawSeries(page, this.#scenarios, "tutorial");
    const requests = friends.filter(({ status }) => status === "received");
    for (const { player, status } of friends) {
      if (status === "accepted") this.#newGame.offerFriend(player);
    }
    const watch = html("a", { href: WATCH }, words.watch);
    fill(this.#greeting, words.hello(tellName(me)));
    fill(
      this.#top,
      drawGames(page, words.unfinishedGames, unfinished.results),
      drawFriends(page, "requests", words.friendRequests, requests),
      isNewcomer && tutorial,
      drawSeries(page, this.#scenarios, "campaign"),
      drawChallenges(page, challenges),
      panel(
        "matchmaking",
        words.playOnline,
        drawMatchmaking(page, stats.rating),
        html("p", { class: "links" }, html("a", { href: RATINGS }, words.overallRatings), watch),
      ),
      ladders
        .filter(isShown)
        .map((ladder) => drawContest("ladders", ladder.slug, ladder, drawLadder(page, ladder))),
      cups.map((cup) => drawContest("tournaments", cup.id, cup, drawTournament(page, cup))),
    );
    const showMore = () => attempt(() => ((this.#finishedPages += 1), this.read()));
    const more = finished.next && button("more", showMore, {}, words.showMore);
    fill(
      this.#bottom,
      drawGames(page, words.finishedGames, finished.results, more),
      !isNewcomer && tutorial,
    );
  }

  /** No list has a tournament that the player is out of, but their last games lead to it. */
  async #readCups(listed, games) {
    const { api, signal } = this.#page;
    const isUnlisted = (id) => id && !listed.some((cup) => cup.id === id);
    const ids = new Set(games.map(({ tournament }) => tournament).filter(isUnlisted));
    const get = (id) => api.request("GET", `/tournaments/${id}`, {}, { signal });
    const cups = [...listed, ...(await Promise.all([...ids].map(get)))];
    return Promise.all(cups.map((cup) => addOwnPart(this.#page, cup)));
  }
}

/** A ladder that has ended stays only for those who took part. */
function isShown({ status, standing }) {
  return status === "open" || standing;
}

function drawContest(kind, id, { name }, body, ...links) {
  const ranking = html("a", { href: locate(kind, id) }, words.leaderboard);
  return panel(kind, name, body, html("p", { class: "links" }, ranking, links));
}

function drawChallenges(page, challenges) {
  const past = challenges.find(({ status }) => status === "closed");
  const draw = (challenge) =>
    drawContest(
      "challenges",
      challenge.id,
      { name: nameChallenge(challenge) },
      drawInvitation(page, challenge),
      past && html("a", { href: locate("challenges", past.id) }, words.lastChallenge),
    );
  return challenges.filter(({ status }) => status === "open").map(draw);
}
