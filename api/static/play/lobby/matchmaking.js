/** Asking for an opponent, and the rating that such games change. */

import { button, html } from "../dom.js";
import { words } from "../words.js";

// A guest may be alone on the server, so a bot steps in after a while.
const TICKET = { seats: 2, turn_seconds: 300, bots_after_seconds: 45, bot: "medium" };

export function drawMatchmaking({ search, attempt }, rating) {
  const ask = () => attempt(() => search.start(TICKET));
  return [
    html("p", {}, words.matchPitch),
    rating && html("p", { class: "due" }, words.overallRating(rating)),
    button("find", ask, {}, words.findOpponent),
  ];
}
