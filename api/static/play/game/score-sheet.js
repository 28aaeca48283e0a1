/** The final score sheet. Each line lights up the hexes that earned its gold. */

import { button, html } from "../dom.js";
import { words } from "../words.js";
import { drawPieceIcon } from "./art.js";

export function drawScoreSheet(table) {
  const { game } = table;
  const ranked = game.result.seats.toSorted((one, other) => one.rank - other.rank);
  return [
    html("p", { class: "aside" }, words.pickLine),
    html(
      "ul",
      { class: "score-sheet" },
      ranked.map((score) => drawScore(table, score)),
    ),
    game.my_seat !== null &&
      button("rematch", () => table.rematch(), { class: "primary" }, words.rematch),
  ];
}

function drawScore(table, { seat, rank, gold, lines }) {
  const { game, rules, scoreLine } = table;
  const drawLine = (line) => {
    const isLit = scoreLine?.seat === seat && scoreLine.goal === line.goal;
    return button(
      `line-${seat}-${line.goal}`,
      () => table.pickScoreLine(isLit ? null : { seat, goal: line.goal }),
      { title: rules.text(line.goal), "aria-pressed": isLit },
      html("small", {}, rules.title(line.goal)),
      line.gold,
    );
  };
  const status = words.seatStatuses[game.seats[seat].status];
  const name = html("bdi", {}, rules.nameSitter(game.seats[seat]));
  return html(
    "li",
    {},
    html(
      "div",
      { class: "total" },
      `${rank}.`,
      drawPieceIcon(seat),
      html("div", {}, html("strong", {}, name), status && html("p", {}, status)),
      html("span", { class: "gold" }, words.gold(gold)),
    ),
    html("div", { class: "lines" }, lines.map(drawLine)),
  );
}
