/** Why a game has stopped, and what its end did to the player's standing. */

import { html } from "../dom.js";
import { locate } from "../routes.js";
import { words } from "../words.js";

export function explainEnd({ end_reason: reason, setup }) {
  return reason === "completed" && setup.turns ? words.turnsPlayed : words.endReasons[reason];
}

export function explainAbort(game) {
  return words.abortReasons[findAbortReason(game)];
}

function findAbortReason({ end_reason: reason, seats, creator, ...game }) {
  if (reason === "expired" || reason === "abandoned") return reason;
  const occasion = ["challenge", "tournament", "ladder", "scenario"].find((kind) => game[kind]);
  if (occasion) return occasion;
  if (game.rematch_of && seats.some(({ status }) => status === "open")) return "rematch";
  return creator && !seats.some(({ player }) => player?.id === creator.id) ? "host" : "app";
}

/** Where a game that has ended leads back to, if it was part of a contest. */
export function locateContest({ challenge, tournament, ladder }) {
  if (challenge) return locate("challenges", challenge);
  if (tournament) return locate("tournaments", tournament);
  return ladder && locate("ladders", ladder);
}

/** What the finished game itself does not tell its player. */
export async function readAftermath({ api, me, signal }, game) {
  const get = (path, query) => api.request("GET", path, query, { signal });
  const history = `/players/${encodeURIComponent(me.id)}/ratings`;
  const [{ results: changes }, ladder, tournament] = await Promise.all([
    game.counted ? get(history, { limit: 100 }) : { results: [] },
    game.counted && game.ladder && get(`/ladders/${game.ladder}`),
    game.tournament && get(`/tournaments/${game.tournament}`),
  ]);
  return { change: changes.find((change) => change.game === game.id), ladder, tournament };
}

export function drawAftermath({ change, ladder, tournament }) {
  const inLadder = change?.ladder_change ?? null;
  const lines = [
    ladder && inLadder !== null && words.ladderChange(ladder.name, words.signed(inLadder)),
    change && words.overallChange(words.signed(change.change), change.rating),
    tournament && !tournament.joined && words.youAreWithdrawn,
  ];
  return lines.filter(Boolean).map((line) => html("p", { class: "due" }, line));
}
