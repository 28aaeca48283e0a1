/** A tournament: how to enter it, where the player stands in it, and its standings. */

import { button, html } from "../dom.js";
import { blameContest } from "../problems.js";
import { locateGame } from "../routes.js";
import { language, tellTime, words } from "../words.js";
import { drawTerms, showRanking } from "./ranking.js";

export function showTournament(page, id) {
  const { api, signal } = page;
  const path = `/tournaments/${encodeURIComponent(id)}`;
  const get = (more, query) => api.request("GET", path + more, query, { signal });
  const tellMean = (points) => points.toLocaleString(language, { maximumFractionDigits: 2 });
  return showRanking(page, {
    read: async () => addOwnPart(page, await get("")),
    readPage: (cursor) => get("/standings", { cursor }),
    name: ({ name }) => name,
    drawContest: drawTournament,
    columns: [
      [words.pointsColumn, ({ points }) => points],
      [words.rivalsColumn, (standing) => tellMean(standing.opponents_points)],
      [words.goldColumn, (standing) => standing.tie_break_gold],
    ],
    remark: ({ byes, withdrawn }) => [byes > 0 && words.byes(byes), withdrawn && words.withdrawn],
    legend: words.tieBreaks,
  });
}

/** The tournament with the player's `standing` and newest `game`, once it has started. */
export async function addOwnPart({ api, me, signal }, tournament) {
  const { id, round } = tournament;
  if (round === 0) return tournament;
  const newest = { tournament: id, player: me.id, order: "created", limit: 1 };
  const readFirst = async (path, query) =>
    (await api.request("GET", path, query, { signal })).results[0];
  const [standing, game] = await Promise.all([
    readFirst(`/tournaments/${id}/standings`, { own: true }),
    readFirst("/games", newest),
  ]);
  return { ...tournament, standing, game };
}

export function drawTournament({ api, attempt, refresh }, tournament) {
  const { id, status, joined, standing, game, starts_at: starts } = tournament;
  const [isWaiting, isActive] = [status === "waiting", status === "active"];
  const path = `/tournaments/${id}/${joined ? "leave" : "join"}`;
  const toggle = () =>
    (!isActive || confirm(words.reallyWithdraw)) &&
    attempt(() => api.request("POST", path).then(refresh, blameContest));
  const state = explainState(tournament);
  const link = (href) => html("a", { class: "button primary", href }, words.toYourGame);
  return [
    drawTerms(
      tournament,
      isWaiting && words.entrants(tournament.players),
      isActive && words.stillIn(tournament.players),
      isActive ? words.round(tournament) : words.tournamentStatuses[status],
      status === "finished" && tournament.round < tournament.rounds && words.endedEarly,
      isWaiting && (starts ? words.startsWhen(tellTime(starts)) : words.startsOnCall),
    ),
    standing && html("p", { class: "due" }, words.yourPlace(standing)),
    state && html("p", { role: "status" }, state),
    joined && game?.status === "active" && link(locateGame(game.id)),
    (isWaiting || (isActive && joined)) &&
      button(path, toggle, {}, joined ? words.withdraw : words.enterTournament),
  ];
}

/** Why the player has no game to play. */
function explainState({ status, joined, round, standing, game }) {
  if (standing?.withdrawn) return words.youAreWithdrawn;
  if (game && !standing) return words.problems.disqualified;
  if (status !== "active" || !joined || game?.status === "active") return null;
  if (game?.round === round) return words.waitForRound;
  return standing?.games + standing?.byes >= round ? words.youHaveABye : words.roundIsDealt;
}
