/** Asking for an opponent, and saying truly what the wait depends on. */

import { button, html, panel } from "../dom.js";
import { tellTime, words } from "../words.js";

// A guest may be alone on the server, so a bot steps in after a while.
const TICKET = { seats: 2, turn_seconds: 300, bots_after_seconds: 45, bot: "medium" };
// The server matches a player into one game at a time whose turns are shorter than this.
const FAST_SECONDS = 600;

export function drawMatchmaking({ api, attempt, refresh }, ticket, games) {
  const ask = () => attempt(() => api.request("POST", "/tickets", TICKET).then(refresh));
  const cancel = () => attempt(() => api.request("DELETE", `/tickets/${ticket.id}`).then(refresh));
  return panel(
    "matchmaking",
    words.playOnline,
    html("p", { role: "status" }, ticket ? explainWait(ticket, games) : words.matchPitch),
    ticket
      ? button(`cancel ${ticket.id}`, cancel, {}, words.cancel)
      : button("find", ask, {}, words.findOpponent),
  );
}

function explainWait(ticket, games) {
  const isFast = ({ turn_seconds: seconds }) => seconds !== null && seconds < FAST_SECONDS;
  const isMatch = (game) => game.status === "active" && !game.creator && !game.tournament;
  if (ticket.held_until) return words.heldBack(tellTime(ticket.held_until));
  if (isFast(ticket) && games.filter(isMatch).some(isFast)) return words.finishMatchFirst;
  return ticket.bots_after_seconds === null ? words.looking : words.lookingOrBot;
}
