/** The strip beside the prompt. It has a place of its own, so that it never covers the board. */

import { button, html } from "../dom.js";
import { words } from "../words.js";
import { drawGuide } from "./guide.js";
import { drawHint } from "./hint.js";
import { isNomadTile } from "./reference.js";

/** The flags, and then the most pressing thing that there is to say. */
export function drawNote(table) {
  const { game, note, hint, lesson } = table;
  const flag = (text, kind = "") => html("p", { class: `flag ${kind}` }, text);
  const timeOut = explainTimeOut(table);
  const dismiss = button("note", () => table.tell(null), { "aria-label": words.dismiss }, "×");
  return [
    !table.isConnected && flag(words.reconnecting, "offline"),
    timeOut && flag(timeOut),
    game.turn?.last_round && !lesson && flag(words.lastRound),
    game.turn?.outpost_waiting && flag(words.outpostWaits),
    (note && html("div", { class: "told" }, html("p", {}, note), dismiss)) ||
      (hint?.actions && drawHint(table)) ||
      (lesson
        ? game.turn && lesson.text && html("p", { class: "lesson" }, lesson.text)
        : drawGuide(table)),
  ];
}

/** Why the player has fewer tiles in the newer of two games, or "" if they don't. */
export function explainLosses(older, newer, rules) {
  const [before, after] = [older, newer].map((game) => game.seats[game.my_seat]?.tiles ?? []);
  const gone = before.filter(({ hex }) => !after.some((held) => held.hex === hex));
  const explain = (held) =>
    (isNomadTile(newer, held) ? words.nomadTileGone : words.tileLost)(rules.title(held.tile));
  return newer.turn ? gone.map(explain).join(" ") : "";
}

/** The newest time-out, until the player has acted again. */
function explainTimeOut({ game, log, rules }) {
  const isOwnAct = ({ seat, by }) => seat === game.my_seat && by === "player";
  const entry = log.findLast((entry) => entry.type === "timed_out" || isOwnAct(entry));
  if (entry?.type !== "timed_out" || !game.turn) return null;
  const seat = game.seats[entry.seat];
  const name = entry.seat === game.my_seat ? null : rules.nameSitter(seat);
  return seat.status === "timed_out" ? words.forfeited(name) : words.timedOut(name);
}
