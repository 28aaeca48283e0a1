/** A challenge and its leaderboard. */

import { button, html } from "../dom.js";
import { locate, locateGame } from "../routes.js";
import { tellTime, words } from "../words.js";
import { showRanking } from "./ranking.js";

export function showChallenge(page, id) {
  const { api, signal } = page;
  const path = `/challenges/${encodeURIComponent(id)}`;
  return showRanking(page, {
    read: () => api.request("GET", path, {}, { signal }),
    readPage: (cursor) => api.request("GET", `${path}/leaderboard`, { cursor }, { signal }),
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
  if (attempt.status === "scoring") return words.statuses.scoring;
  if (attempt.disqualified) return words.attemptDisqualified;
  if (attempt.status === "aborted") return words.abortReasons.challenge;
  return attempt.practice ? words.attemptWasPractice : words.unranked;
}

/** What the challenge is, and where the player stands with it. */
export function drawInvitation({ api, attempt: run, rules }, challenge) {
  const { id, attempt, status, par, opens_at: opens, closes_at: closes } = challenge;
  const bots = challenge.bots.map((bot) => rules.nameSitter({ bot })).join(", ");
  const open = (game) => location.assign(locateGame(game.id));
  const play = () => run(() => api.request("POST", `/challenges/${id}/attempts`).then(open));
  const label = attempt ? words.carryOn : words.playChallenge;
  const isPlayable = status === "open" && (!attempt || attempt.status === "active");
  return [
    html(
      "p",
      {},
      words.challengePitch(bots),
      " ",
      words.challengeStatuses[status]?.(tellTime(status === "scheduled" ? opens : closes)),
    ),
    isPlayable && button(`attempt ${id}`, play, { class: "primary" }, label),
    attempt && !isPlayable && html("p", { class: "due" }, tellOutcome(attempt)),
    par && html("p", {}, html("a", { href: locate("replays", par.game) }, words.par(par))),
  ];
}
