/** A game that waits for its players: the invite link, and bots for those who don't come. */

import { button, html } from "../dom.js";
import { drawCopyField } from "../fields.js";
import { share } from "../routes.js";
import { words } from "../words.js";

export function drawWaitingRoom(table) {
  const { game } = table;
  const hasOpenSeat = game.seats.some((seat) => seat.status === "open");
  const isInvited = game.seats[game.my_seat]?.status === "invited";
  const isCreator = game.creator?.id === table.me.id;
  const label = isInvited ? words.decline : words.leave;
  const leave = () => confirmLeaving(game, table.me) && table.leave();
  return [
    hasOpenSeat &&
      game.invite_code &&
      drawCopyField(words.inviteLink, share("invites", game.invite_code)),
    hasOpenSeat && isCreator && drawBots(table),
    isInvited && button("join", () => table.join(), { class: "primary" }, words.joinGame),
    game.my_seat !== null && button("leave", leave, { class: "quiet" }, label),
  ];
}

/** A table closes for everyone when its creator leaves, and an invitation does not come back. */
export function confirmLeaving({ creator, seats, my_seat: mine }, me) {
  if (seats[mine].status === "invited") return confirm(words.reallyDecline);
  return creator?.id !== me.id || confirm(words.reallyClose);
}

function drawBots(table) {
  const offer = ({ name, title }) =>
    html("option", { value: name, selected: name === "easy" }, title);
  const level = html("select", { "data-key": "level" }, table.rules.bots.map(offer));
  return html(
    "div",
    { class: "field" },
    html("label", {}, words.fillWithBots, level),
    button("bots", () => table.addBots(level.value), {}, words.addBots),
  );
}
