/** A ladder with its ranking, and the ranking by the overall rating. */

import { button, html } from "../dom.js";
import { tellTime, words } from "../words.js";
import { drawTerms, showRanking } from "./ranking.js";

export function showLadder(page, slug) {
  const { api, signal } = page;
  return showRatingsOf(page, slug, {
    read: () => api.request("GET", `/ladders/${encodeURIComponent(slug)}`, {}, { signal }),
    name: ({ name }) => name,
    drawContest: drawLadder,
  });
}

export function showRatings(page) {
  return showRatingsOf(page, null, {
    read: () => readStats(page),
    name: () => words.overallRatings,
    drawContest: (_, { rating }) => [
      html("p", {}, words.ratingsPitch),
      rating && html("p", { class: "due" }, words.overallRating(rating)),
    ],
  });
}

export function readStats({ api, me, signal }) {
  return api.request("GET", `/players/${encodeURIComponent(me.id)}/stats`, {}, { signal });
}

export function drawLadder({ search, attempt, refresh }, ladder) {
  const { slug, status, standing, starts_at: starts, ends_at: ends } = ladder;
  const isOpen = status === "open";
  const enter = () => attempt(() => search.start({ ladder: slug }).then(refresh));
  return [
    drawTerms(
      ladder,
      isOpen ? words.waitingNow(ladder.waiting) : words.seasonStatuses[status],
      status === "scheduled" && words.startsWhen(tellTime(starts)),
      isOpen && ends && words.seasonEnds(tellTime(ends)),
    ),
    standing?.rank && html("p", { class: "due" }, words.yourStanding(standing)),
    isOpen && button(`enter ${slug}`, enter, {}, words.enterLadder),
  ];
}

function showRatingsOf(page, ladder, contest) {
  const { api, signal } = page;
  return showRanking(page, {
    ...contest,
    readPage: (cursor) => api.request("GET", "/leaderboard", { ladder, cursor }, { signal }),
    columns: [
      [words.ratingColumn, ({ rating }) => rating],
      [words.gamesColumn, ({ games }) => games],
    ],
  });
}
