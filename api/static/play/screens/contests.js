/** Ladders and tournaments: what each is, how to enter it, and its ranking. */

import { button, html } from "../dom.js";
import { LOBBY } from "../routes.js";
import { tellClock, tellTime, words } from "../words.js";
import { showRanking } from "./ranking.js";

export function showLadder(page, slug) {
  const { api, signal } = page;
  const goAndWait = () => location.assign(LOBBY);
  return showRanking(page, {
    read: () => api.request("GET", `/ladders/${encodeURIComponent(slug)}`, {}, { signal }),
    readPage: (cursor) => api.request("GET", "/leaderboard", { ladder: slug, cursor }, { signal }),
    name: ({ name }) => name,
    drawContest: (page, ladder) => drawLadder({ ...page, refresh: goAndWait }, ladder),
    columns: [
      [words.ratingColumn, ({ rating }) => rating],
      [words.gamesColumn, ({ games }) => games],
    ],
  });
}

export function showTournament(page, id) {
  const { api, signal } = page;
  const path = `/tournaments/${encodeURIComponent(id)}`;
  return showRanking(page, {
    read: () => api.request("GET", path, {}, { signal }),
    readPage: (cursor) => api.request("GET", `${path}/standings`, { cursor }, { signal }),
    name: ({ name }) => name,
    drawContest: drawTournament,
    columns: [
      [words.pointsColumn, ({ points }) => points],
      [words.goldColumn, ({ gold }) => gold],
    ],
  });
}

/** `mayEnter` is false while the player has a ticket waiting. */
export function drawLadder({ api, attempt, refresh }, ladder, mayEnter = true) {
  const { slug, status, standing, ends_at: ends } = ladder;
  const isOpen = status === "open";
  const enter = () =>
    attempt(() => api.request("POST", "/tickets", { ladder: slug }).then(refresh));
  return [
    drawFacts(
      ladder,
      isOpen ? words.waitingNow(ladder.waiting) : words.closed,
      isOpen && ends && words.seasonEnds(tellTime(ends)),
    ),
    standing?.rank && html("p", { class: "due" }, words.yourStanding(standing)),
    isOpen && button(`enter ${slug}`, enter, { disabled: !mayEnter }, words.enterLadder),
  ];
}

export function drawTournament({ api, attempt, refresh }, tournament) {
  const { id, status, joined, starts_at: starts } = tournament;
  const [isWaiting, isActive] = [status === "waiting", status === "active"];
  const path = `/tournaments/${id}/${joined ? "leave" : "join"}`;
  const toggle = () =>
    (!isActive || confirm(words.reallyWithdraw)) &&
    attempt(() => api.request("POST", path).then(refresh));
  return [
    drawFacts(
      tournament,
      words.entrants(tournament.players),
      isActive ? words.round(tournament) : words.tournamentStatuses[status],
      isWaiting && starts && words.startsWhen(tellTime(starts)),
    ),
    (isWaiting || (isActive && joined)) &&
      button(`enter ${id}`, toggle, {}, joined ? words.withdraw : words.enterTournament),
  ];
}

function drawFacts(contest, ...more) {
  const rated = contest.rated ? words.rated : words.unrated;
  const facts = [words.tableOf(contest.seats), tellClock(contest), rated, ...more];
  return html("p", {}, facts.filter(Boolean).join(" · "));
}
