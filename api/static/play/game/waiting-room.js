/** A game that waits for its players: the invite link, and bots for those who don't come. */

import { button, html } from "../dom.js";
import { share } from "../routes.js";
import { words } from "../words.js";

export function drawWaitingRoom(table) {
  const { game } = table;
  const hasOpenSeat = game.seats.some((seat) => seat.status === "open");
  const isInvited = game.seats[game.my_seat]?.status === "invited";
  const isCreator = game.creator?.id === table.me.id;
  const leave = isInvited ? words.decline : words.leave;
  return [
    hasOpenSeat &&
      game.invite_code &&
      drawLink(words.inviteLink, share("invites", game.invite_code)),
    hasOpenSeat && isCreator && drawBots(table),
    isInvited && button("join", () => table.join(), { class: "primary" }, words.joinGame),
    game.my_seat !== null && button("leave", () => table.leave(), { class: "quiet" }, leave),
  ];
}

export function drawLink(label, address) {
  const link = html("input", { readonly: true, value: address, "data-key": "link" });
  const copy = async ({ currentTarget }) => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      currentTarget.textContent = words.copied;
    } catch {
      // Plain HTTP has no clipboard. The link is selected, for the player to copy.
      link.focus();
    }
  };
  return html(
    "div",
    { class: "field" },
    html("label", {}, label, link),
    button("copy", copy, { class: "primary" }, words.copy),
  );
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
