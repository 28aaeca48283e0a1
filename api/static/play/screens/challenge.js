/** A challenge and its leaderboard. */

import { button, html } from "../dom.js";
import { locate, locateGame } from "../routes.js";
import { tellTime, words } from "../words.js";
import { showRanking } from "./ranking.js";

export function showChallenge(page, id) {
  const { api, signal } = page;
  return showRanking(page, {
    read: () => api.getChallenge(id, signal),
    readPage: (cursor) => api.getChallengeLeaderboard(id, cursor, signal),
    name: (challenge) => [nameChallenge(challenge), challenge.day].filter(Boolean).join(", "),
    drawContest: drawInvitation,
    columns: [
      [words.leadColumn, ({ lead }) => words.lead(lead)],
      [words.goldColumn, ({ gold }) => gold],
    ],
  });
}

export function nameChallenge({ name, day }) {
  return name ?? (day ? words.dailyChallenge : words.challenge);
}

function tellOutcome(attempt) {
  if (attempt.rank) return words.yourAttempt(attempt);
  if (attempt.disqualified) return words.attemptDisqualified;
  return attempt.practice ? words.attemptWasPractice : words.unranked;
}

/** What the challenge is, and where the player stands with it. */
export function drawInvitation({ api, attempt: run, rules }, challenge) {
  const { id, attempt, status, par, closes_at: closes } = challenge;
  const bots = challenge.bots.map((bot) => rules.nameSitter({ bot })).join(", ");
  const play = () =>
    run(async () => location.assign(locateGame((await api.attemptChallenge(id)).id)));
  const label = attempt ? words.carryOn : words.playChallenge;
  const isPlayable = status === "open" && (!attempt || attempt.status === "active");
  return [
    html(
      "p",
      {},
      words.challengePitch(bots),
      " ",
      status === "open" ? words.closes(tellTime(closes)) : words.closed,
    ),
    isPlayable && button(`attempt ${id}`, play, { class: "primary" }, label),
    attempt && !isPlayable && html("p", { class: "due" }, tellOutcome(attempt)),
    par && html("p", {}, html("a", { href: locate("replays", par.game) }, words.par(par))),
  ];
}
