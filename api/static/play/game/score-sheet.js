/** The final score sheet. Each line lights up the hexes that earned its gold. */

import { button, html, list } from "../dom.js";
import { drawCopyField } from "../fields.js";
import { drawStars, explainLock, findSeries, offerScenario } from "../lobby/scenarios.js";
import { LOBBY, locateGame, share } from "../routes.js";
import { words } from "../words.js";
import { drawPieceIcon } from "./art.js";
import { drawAftermath, locateContest } from "./endings.js";

export function drawScoreSheet(table) {
  const { game } = table;
  const whyNot = game.rated && words.notCounted[game.not_counted_reason];
  return [
    table.lesson && game.my_seat !== null && drawLessonsEnd(table),
    whyNot && html("p", { class: "flag" }, whyNot),
    drawAftermath(table.aftermath),
    html("p", { class: "aside" }, words.pickLine),
    drawScores(table),
    !table.lesson && drawNext(table),
    button("replay", () => table.replay(), {}, words.replay),
    game.visibility === "public" && drawCopyField(words.replayLink, share("replays", game.id)),
  ];
}

export function drawScores(table) {
  const ranked = table.game.result.seats.toSorted((one, other) => one.rank - other.rank);
  return list(ranked, (score) => drawScore(table, score), { class: "score-sheet" });
}

export function drawWayBack(game, style = "primary") {
  const href = locateContest(game);
  const label = href ? words.leaderboard : words.backToGames;
  return html("a", { class: `button ${style}`, href: href ?? LOBBY }, label);
}

function drawLessonsEnd({ page, game, lesson, lessons, knowsLocks }) {
  const series = findSeries(lesson);
  const later = lessons.slice(lessons.indexOf(lesson) + 1).filter((l) => findSeries(l) === series);
  const next = later.find(({ locked }) => !locked);
  const isStuck = knowsLocks && !next && later.length > 0;
  const { onwards, leave } = words.series[series];
  const drawOnwards = () =>
    next
      ? offerScenario(page, next.slug, onwards, "primary")
      : html("a", { class: "button primary", href: LOBBY }, leave);
  return [
    html(
      "div",
      { class: "buttons" },
      drawStars(game.stars ?? 0),
      offerScenario(page, lesson.slug, words.tryAgain, isStuck ? "primary" : "plain"),
      knowsLocks && !isStuck && drawOnwards(),
    ),
    isStuck && html("p", { class: "aside" }, `${later[0].name}: ${explainLock(later[0], lessons)}`),
  ];
}

function drawNext(table) {
  const { challenge, tournament, rated, rematch, my_seat: mine } = table.game;
  if (challenge || tournament) return drawWayBack(table.game);
  if (mine === null) return null;
  if (rematch && rematch.status !== "waiting") {
    return html("a", { class: "button primary", href: locateGame(rematch.game) }, words.toRematch);
  }
  return [
    rematch && html("p", { class: "flag", role: "status" }, words.rematchOffered),
    button(
      "rematch",
      () => table.rematch(),
      { class: "primary" },
      rematch ? words.joinRematch : words.rematch,
    ),
    rated && html("p", { class: "aside" }, words.rematchUnrated),
    table.game.ladder && drawWayBack(table.game, ""),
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
  const { status: how, rating_change: change } = game.seats[seat];
  const notes = [
    words.seatStatuses[how],
    change !== null && words.ratingChange(words.signed(change)),
  ];
  const status = notes.filter(Boolean).join(" · ") || null;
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
