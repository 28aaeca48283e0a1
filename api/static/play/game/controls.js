/** What to do now, and the buttons to do it with. */

import { button, html } from "../dom.js";
import { HAS_TOUCH } from "../slips.js";
import { tellTime, words } from "../words.js";
import { drawGroundIcon, drawPieceIcon } from "./art.js";
import { explainAbort, explainEnd } from "./endings.js";
import { drawHand } from "./hand.js";
import { explainStars } from "./reference.js";
import { isSeated } from "./seats.js";

export function drawPrompt(table) {
  const { game } = table;
  const [headline, advice] = game.turn ? describeTurn(table) : describeStatus(table);
  return html(
    "div",
    { class: "headline" },
    game.turn && drawGroundIcon(game.turn.terrain),
    html("div", {}, html("h1", {}, headline), advice && html("p", {}, advice)),
    (game.turn ? [game.turn.seat] : listWinners(game)).map(drawPieceIcon),
  );
}

/** Each button keeps its place and its meaning, so that a second tap never does something else. */
export function drawControls(table) {
  const { game, choice, hint } = table;
  if (!isSeated(game)) return null;
  const offer = (key, label, isAllowed, act, style) =>
    button(key, act, { class: style, disabled: !isAllowed }, label);
  const mayUndo = choice.allows("undo") || table.isUndoing;
  const mayAsk = game.legal.length > 0 && !hint && !table.isSending;
  const hintLabel = hint && !hint.actions ? words.thinking : words.hint;
  const follow = () => table.play(...table.hint.listDeeds());
  const end = () => table.play({ type: "end_turn" });
  return [
    html(
      "div",
      { class: "buttons" },
      offer("undo", words.undo, mayUndo, () => table.undo()),
      game.hints && [
        offer("hint", hintLabel, mayAsk, () => table.askForHint()),
        offer("follow", words.playHint, hint?.listDeeds().length > 0, follow, "follow"),
      ],
      HAS_TOUCH &&
        offer("confirm", words.confirm, choice.chosen, () => table.confirmHex(), "primary"),
      offer("end_turn", words.endTurn, choice.allows("end_turn"), end, "primary"),
    ),
    drawHand(table),
  ];
}

function describeTurn({ game, choice, rules, isSending }) {
  const { seat, terrain, builds_left: owed } = game.turn;
  // Until the server has answered, the page knows only where the mandatory builds may go.
  if (isSending && !choice.allows("build")) return [words.yourTurn, words.sending];
  if (choice.chosen) return [words.yourTurn, words.confirmChosen(choice.chosen)];
  if (game.legal.length === 0) {
    return [words.turnOf(rules.nameSitter(game.seats[seat])), explainWait(game, rules)];
  }
  if (choice.tile) {
    const step = words.picks[choice.origin ? "build" : choice.type] ?? words.picks.build;
    const { tile, steps_left: left, owed: isOwed } = game.turn.under_way ?? {};
    const advice = tile === choice.tile && words.stepsLeft(left, isOwed);
    return [`${rules.title(choice.tile)}: ${step}`, advice];
  }
  if (game.turn.under_way?.owed) return [words.yourTurn, words.finishTile];
  if (!choice.allows("end_turn")) {
    return [words.yourTurn, words.build(owed, rules.title(terrain))];
  }
  const hasTile = game.legal.some((option) => option.tile);
  return [words.yourTurn, hasTile ? words.useTileOrEnd : words.endYourTurn];
}

function explainWait(game, rules) {
  const { vacation_until: until } = game.seats[game.turn.seat];
  const card = game.seats[game.my_seat]?.card;
  if (until) return words.backFromVacation(tellTime(until));
  if (!isSeated(game)) return words.youWatch;
  return card && words.yourNextCard(rules.title(card));
}

function listWinners({ result }) {
  return (result?.seats ?? []).filter(({ rank }) => rank === 1).map(({ seat }) => seat);
}

function describeStatus({ game, rules, lesson }) {
  if (game.status === "aborted") return [words.statuses.aborted, explainAbort(game)];
  if (!game.result) return [words.statuses[game.status]];
  if (lesson) return [lesson.name, explainStars(lesson)];
  const winners = listWinners(game);
  const names = winners.map((seat) => rules.nameSitter(game.seats[seat]));
  const isMine = winners.length === 1 && winners[0] === game.my_seat;
  return [isMine ? words.youWin : words.win(names), explainEnd(game)];
}
