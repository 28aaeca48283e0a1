/** The strip beside the prompt. It has a place of its own, so that it never covers the board. */

import { button, html } from "../dom.js";
import { words } from "../words.js";
import { tellChanges, tellLeavers } from "./changes.js";
import { drawGuide } from "./guide.js";
import { drawHint } from "./hint.js";

/** The flags, and then the most pressing thing that there is to say. */
export function drawNote(table) {
  const { game, hint, lesson } = table;
  const flag = (text, kind = "") => html("p", { class: `flag ${kind}` }, text);
  const timeOut = explainTimeOut(table);
  return [
    !table.isConnected && flag(words.reconnecting, "offline"),
    timeOut && flag(timeOut),
    game.status === "waiting" && tellLeavers(table).map((text) => flag(text)),
    game.turn?.last_round && !lesson && flag(words.lastRound),
    game.turn?.outpost_waiting && flag(words.outpostWaits),
    drawTileRule(table) ||
      drawTold(table) ||
      (hint?.actions && drawHint(table)) ||
      (lesson
        ? game.turn && lesson.text && html("p", { class: "lesson" }, lesson.text)
        : drawGuide(table)),
  ];
}

/** The rule of the tile that is picked, unless the player has asked about something else. */
function drawTileRule({ choice: { tile }, hint, note, rules }) {
  return tile && !hint && !note && html("p", { class: "lesson" }, rules.text(tile));
}

/** What the player asked about or was sent, and what has changed since they last acted. */
function drawTold(table) {
  const changes = table.past ? [] : tellChanges(table, table.toldVersion);
  const texts = [table.note, changes.join(" ")].filter(Boolean).map((text) => html("p", {}, text));
  const dismiss = button("note", () => table.dismissNote(), { "aria-label": words.dismiss }, "×");
  return texts.length > 0 && html("div", { class: "told" }, html("div", {}, texts), dismiss);
}

/** The newest time-out, until the player has acted again. */
function explainTimeOut({ game, log, nameSeat }) {
  const isOwnAct = ({ seat, by }) => seat === game.my_seat && by === "player";
  const entry = log.findLast((entry) => entry.type === "timed_out" || isOwnAct(entry));
  if (entry?.type !== "timed_out" || !game.turn) return null;
  const seat = game.seats[entry.seat];
  const name = nameSeat(entry.seat);
  return seat.status === "timed_out" ? words.forfeited(name) : words.timedOut(name);
}
