/** Who is at the table, and what each has left. */

import { html, panel } from "../dom.js";
import { locate } from "../routes.js";
import { tellDuration, tellTime, words } from "../words.js";
import { drawPieceIcon } from "./art.js";

/** Whether the viewer plays in this game: not watching, only invited, resigned or timed out. */
export function isSeated(game) {
  return game.seats[game.my_seat]?.status === "seated";
}

export function drawSeats(game, rules) {
  return panel(
    "seats",
    words.players,
    html(
      "ul",
      {},
      game.seats.map((s) => drawSeat(game, s, rules)),
    ),
  );
}

function drawSeat(game, seat, rules) {
  const hasStarted = game.first_seat !== null;
  const facts = [
    words.seatStatuses[seat.status],
    hasStarted && words.supply(seat.supply),
    game.turn && seat.bank_seconds !== null && words.bankLeft(tellDuration(seat.bank_seconds)),
    seat.vacation_until && words.backFromVacation(tellTime(seat.vacation_until)),
    seat.tiles.map(({ tile }) => rules.title(tile)).join(", "),
  ];
  const gold = game.running_result?.seats[seat.seat].gold ?? (seat.gold_paid || undefined);
  return html(
    "li",
    { "aria-current": game.turn?.seat === seat.seat },
    drawPieceIcon(seat.seat),
    html(
      "div",
      {},
      html("strong", {}, html("bdi", {}, rules.nameSitter(seat))),
      seat.seat === game.my_seat && ` (${words.you})`,
      html("p", {}, facts.filter(Boolean).join(" · ")),
      seat.player?.id &&
        seat.seat !== game.my_seat &&
        html("a", { href: locate("players", seat.player.id, game.id) }, words.aboutPlayer),
    ),
    gold !== undefined && html("span", { class: "gold" }, words.gold(gold)),
  );
}
