/** What to do now, and the buttons to do it with. */

import { button, html } from "../dom.js";
import { words } from "../words.js";
import { drawGroundIcon, drawPieceIcon, drawTileIcon } from "./art.js";
import { HAS_TOUCH } from "./board.js";
import { explainStars, isNomadTile } from "./reference.js";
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
  const mine = game.seats[game.my_seat];
  const offer = (type, label, style) =>
    button(
      type,
      () => table.play({ type }),
      { class: style, disabled: !choice.allows(type) },
      label,
    );
  const mayAsk = game.legal.length > 0 && !hint && !table.isSending;
  const hintLabel = hint && !hint.actions ? words.thinking : words.hint;
  const follow = () => table.play(...table.hint.actions.slice(table.hint.done));
  const confirming = { class: "primary", disabled: !choice.chosen };
  return [
    html(
      "div",
      { class: "buttons" },
      offer("undo", words.undo),
      game.hints && button("hint", () => table.askForHint(), { disabled: !mayAsk }, hintLabel),
      HAS_TOUCH && button("confirm", () => table.confirmHex(), confirming, words.confirm),
      offer("end_turn", words.endTurn, "primary"),
    ),
    html(
      "div",
      { class: "hand" },
      html(
        "div",
        { class: "tiles", role: "group", "aria-label": words.yourTiles },
        mine.tiles.map((held) => drawTile(table, held, mine.tiles)),
      ),
      hint?.actions && button("follow", follow, { class: "follow" }, words.playHint),
    ),
  ];
}

function drawTile(table, held, all) {
  const { choice, rules, game } = table;
  const { tile, hex, state } = held;
  // An action names a kind of tile, so one stands for its twin: the one under way, or a ready one.
  const wanted = game.turn.under_way?.tile === tile ? "used" : "ready";
  const isNext = held === all.findLast((other) => other.tile === tile && other.state === wanted);
  const isUsable = state === wanted && choice.allowsTile(tile);
  const attributes = {
    title: rules.text(tile),
    disabled: !isUsable,
    "aria-pressed": isNext && choice.tile === tile,
  };
  const lifetime = isNomadTile(game, held) && "once";
  const why = words.tileStates[isUsable ? lifetime : explainIdle(table, state)];
  const label = html("span", {}, rules.title(tile), why && html("small", {}, why));
  return button(`tile-${hex}`, () => table.pickTile(tile), attributes, drawTileIcon(tile), label);
}

/** Why a tile can't be used just now. */
function explainIdle({ game, hasBuilt, isSending }, state) {
  if (state !== "ready") return state;
  if (game.turn.seat !== game.my_seat || game.turn.under_way?.owed) return null;
  if (hasBuilt && game.turn.builds_left > 0) return "building";
  return isSending ? null : "stuck";
}

function describeTurn({ game, choice, rules, isSending }) {
  const { seat, terrain, builds_left: owed } = game.turn;
  // Until the server has answered, the page knows only where the mandatory builds may go.
  if (isSending && !choice.allows("build")) return [words.yourTurn, words.sending];
  if (choice.chosen) return [words.yourTurn, words.confirmChosen(choice.chosen)];
  if (game.legal.length === 0) {
    const card = game.seats[game.my_seat]?.card;
    const isWaiting = card && isSeated(game);
    return [
      words.turnOf(rules.nameSitter(game.seats[seat])),
      isWaiting && words.yourNextCard(rules.title(card)),
    ];
  }
  if (choice.tile) {
    const step = choice.isMove && !choice.origin ? words.pickSettlement : words.pickHex;
    const { tile, steps_left: left, owed: isOwed } = game.turn.under_way ?? {};
    const advice = tile === choice.tile ? words.stepsLeft(left, isOwed) : rules.text(choice.tile);
    return [`${rules.title(choice.tile)}: ${step}`, advice];
  }
  if (game.turn.under_way?.owed) return [words.yourTurn, words.finishTile];
  if (!choice.allows("end_turn")) {
    return [words.yourTurn, words.build(owed, rules.title(terrain))];
  }
  const hasTile = game.legal.some((option) => option.tile);
  return [words.yourTurn, hasTile ? words.useTileOrEnd : words.endYourTurn];
}

function listWinners({ result }) {
  return (result?.seats ?? []).filter(({ rank }) => rank === 1).map(({ seat }) => seat);
}

function describeStatus({ game, rules, lesson }) {
  if (!game.result) return [words.statuses[game.status]];
  if (lesson) return [lesson.name, explainStars(lesson)];
  const winners = listWinners(game);
  const names = winners.map((seat) => rules.nameSitter(game.seats[seat]));
  const isMine = winners.length === 1 && winners[0] === game.my_seat;
  return [isMine ? words.youWin : words.win(names), words.endReasons[game.end_reason]];
}
