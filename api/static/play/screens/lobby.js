/** The player's games, the contests, and the ways to a new game. It keeps itself up to date. */

import { button, fill, html, panel } from "../dom.js";
import { drawRules } from "../game/reference.js";
import { listAll, listFirst } from "../lists.js";
import { drawGames } from "../lobby/games.js";
import { drawMatchmaking } from "../lobby/matchmaking.js";
import { drawNewGame } from "../lobby/new-game.js";
import { drawSeries } from "../lobby/scenarios.js";
import { locate, locateGame } from "../routes.js";
import { tellName, words } from "../words.js";
import { drawInvitation, nameChallenge } from "./challenge.js";
import { drawLadder, drawTournament } from "./contests.js";
import { readPages } from "./ranking.js";

const PAGE = 5;
const UNFINISHED = ["waiting", "active", "scoring"];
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
  const [friends, scenarios] = await Promise.all([
    listAll(api, "/me/friends", signal),
    listAll(api, "/scenarios", signal),
  ]);
  const lobby = new Lobby(page, scenarios);
  await lobby.read();
  lobby.open(friends);
}

class Lobby {
  #page;
  #scenarios;
  #greeting = html("h1", {});
  #top = html("div", { class: "panels" });
  #bottom = html("div", { class: "panels" });
  #finishedPages = 1;
  #ticket;
  #awaited = new Set();

  constructor(page, scenarios) {
    const refresh = (created) => {
      // A ticket can be matched before the lobby has seen it waiting.
      this.#awaited.add(created?.id);
      return this.read();
    };
    this.#page = { ...page, refresh };
    this.#scenarios = scenarios;
  }

  open(friends) {
    const { root, rules, news, signal, report } = this.#page;
    const parts = [this.#top, drawNewGame(this.#page, friends), this.#bottom, drawRules(rules)];
    root.replaceChildren(html("div", { class: "column" }, this.#greeting, parts));
    const matters = ({ type }) => type !== "message.sent";
    news.watch(matters, () => this.read().catch(report), signal);
  }

  async read() {
    const [page, { api, signal, attempt }] = [this.#page, this.#page];
    const get = (path, query) => api.request("GET", path, query, { signal });
    const readFinished = (cursor) =>
      get("/games", { status: "finished", limit: cursor ? 4 * PAGE : PAGE, cursor });
    const [me, unfinished, finished, challenges, tickets, ladders, cups] = await Promise.all([
      get("/me"),
      get("/games", { status: UNFINISHED, limit: 100 }),
      readPages(readFinished, this.#finishedPages),
      listFirst(api, "/challenges", CHALLENGES, signal),
      listFirst(api, "/tickets", [{ limit: PAGE }], signal),
      listAll(api, "/ladders", signal),
      listFirst(api, "/tournaments", TOURNAMENTS, signal),
    ]);
    const matched = tickets.find(({ id, game }) => game && this.#awaited.has(id));
    if (matched) return location.assign(locateGame(matched.game));
    this.#ticket = tickets.find(({ status }) => status === "waiting");
    this.#awaited.add(this.#ticket?.id);
    const isNewcomer = finished.results.every(({ scenario }) => scenario);
    const tutorial = drawSeries(page, this.#scenarios, "tutorial");
    fill(this.#greeting, words.hello(tellName(me)));
    fill(
      this.#top,
      drawGames(page, words.unfinishedGames, unfinished.results),
      isNewcomer && tutorial,
      drawSeries(page, this.#scenarios, "campaign"),
      drawChallenges(page, challenges),
      drawMatchmaking(page, this.#ticket, unfinished.results),
      ladders
        .filter(isShown)
        .map((ladder) =>
          drawContest("ladders", ladder.slug, ladder, drawLadder(page, ladder, !this.#ticket)),
        ),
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
