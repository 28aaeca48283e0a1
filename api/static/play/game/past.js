/** Stepping through a finished game: all of its turns, or those that the review picked out. */

import { button, html } from "../dom.js";
import { words } from "../words.js";
import { describeAction, splitTurns } from "./history.js";

export class Past {
  /** The game at this step, once it has been read. */
  game = null;

  /** Each step has a `version` and what was `played`. A review's also has what is `preferred`. */
  constructor(steps, index) {
    Object.assign(this, { steps, index, step: steps[index] });
  }

  static ofLog(log) {
    const steps = splitTurns(log).map(({ seat, moves }, index) => ({
      number: index + 1,
      seat,
      version: moves.at(-1).version,
      played: moves,
    }));
    return steps.length > 0 ? new Past(steps, 0) : null;
  }
}

/** The buttons come first, so that a longer comment does not move them. */
export function drawStepper(table) {
  const { past, game, rules } = table;
  const { steps, index, step } = past;
  const go = (key, offset) => {
    const show = () => table.showPast(new Past(table.past.steps, table.past.index + offset));
    return button(key, show, { disabled: !steps[index + offset] }, words[key]);
  };
  const tell = (kind, label, actions) => {
    const deeds = actions.filter(({ type }) => type !== "end_turn");
    const text = deeds.map((action) => describeAction(action, rules)).join(", ");
    return html("p", {}, html("strong", { class: kind }, label), " ", text);
  };
  const close = button("close", () => table.showPast(null), {}, words.dismiss);
  const retry = () => table.retry(table.past.step.version);
  const comment = step.preferred
    ? [
        html("h2", {}, words.turnCost(step.number, step.gold_lost)),
        tell("played", words.youPlayed, step.played),
        tell("preferred", words.coachPrefers, step.preferred),
        button("retry", retry, {}, words.retryTurn),
      ]
    : [
        html("h2", {}, words.turnOfAll(step.number, steps.length)),
        tell("played", rules.nameSitter(game.seats[step.seat]), step.played),
      ];
  return [
    html("div", { class: "buttons" }, go("previous", -1), go("next", 1), close),
    html("div", { class: "comment", role: "status" }, comment),
  ];
}
