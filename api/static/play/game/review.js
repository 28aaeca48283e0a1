/** After a game: each seat's gold by turn, and the turns that cost the player most. */

import { button, html, list, panel, svg } from "../dom.js";
import { words } from "../words.js";
import { drawPiece } from "./art.js";
import { Past } from "./past.js";

const CHART = { left: 26, top: 10, width: 280, height: 130 };

export function drawReview(table) {
  const { review, game } = table;
  if (!review?.turns) {
    const label = review ? words.thinking : words.reviewGame;
    return button("review", () => table.askForReview(), { disabled: Boolean(review) }, label);
  }
  const costliest = (review.seats[game.my_seat]?.costliest_turns ?? []).map((number) =>
    review.turns.find((turn) => turn.number === number),
  );
  return panel(
    "review",
    words.goldByTurn,
    drawChart(review.turns, costliest, game.seats),
    game.my_seat !== null &&
      html("h2", {}, costliest.length > 0 ? words.costliest : words.flawless),
    list(costliest, (turn, index) => drawTurn(table, new Past(costliest, index))),
  );
}

function drawChart(turns, marked, seats) {
  const { left, top, width, height } = CHART;
  const most = 10 * Math.ceil(Math.max(1, ...turns.flatMap((turn) => turn.gold)) / 10);
  const findX = ({ number }) => left + (width * number) / turns.at(-1).number;
  const findY = (gold) => top + height * (1 - gold / most);
  const drawLevel = (gold) => [
    svg("path", { class: "level", d: `M${left} ${findY(gold)}h${width}` }),
    svg("text", { x: left / 2, y: findY(gold) + 4 }, gold),
  ];
  const drawMark = (turn) => [
    svg("path", { class: "costly", d: `M${findX(turn)} ${top}v${height}` }),
    svg("text", { x: findX(turn), y: top + height + 14 }, turn.number),
  ];
  const drawLine = ({ seat }) => {
    const points = turns.map((turn) => `${findX(turn)} ${findY(turn.gold[seat])}`);
    return [
      svg("path", { class: `line seat-${seat}`, d: `M${points.join("L")}` }),
      drawPiece(seat, { transform: `translate(${points.at(-1)}) scale(.5)` }),
    ];
  };
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 320 160", role: "img", "aria-label": words.goldByTurn },
    [0, most / 2, most].map(drawLevel),
    marked.map(drawMark),
    turns.length > 0 && seats.map(drawLine),
  );
}

function drawTurn(table, past) {
  const { number, gold_lost: lost } = past.step;
  const attributes = { "aria-pressed": table.past?.step === past.step };
  const show = () => table.showPast(past);
  return html("li", {}, button(`turn-${number}`, show, attributes, words.turnCost(number, lost)));
}
