/** A hint: the actions that a bot would take from here, and its reasons. */

import { html } from "../dom.js";
import { words } from "../words.js";
import { describeAction } from "./history.js";

export class Hint {
  /** Without `actions`, it has been asked for and has not come yet. */
  constructor({ version, actions = null, reasons = [], done = 0 }) {
    Object.assign(this, { version, actions, reasons, done });
  }

  /** The steps on the board that are still to do. The last on each hex has the `numbers` of all. */
  listSteps() {
    const steps = (this.actions ?? [])
      .map((action, index) => ({ ...action, number: index + 1 }))
      .filter(({ number, to }) => to && number > this.done);
    return steps.map((step) => {
      const sharing = steps.filter(({ to }) => to === step.to);
      return { ...step, numbers: step === sharing.at(-1) && sharing.map(({ number }) => number) };
    });
  }

  /** What is still to do, but for ending the turn, after which nothing could be undone. */
  listDeeds() {
    return (this.actions ?? []).slice(this.done).filter(({ type }) => type !== "end_turn");
  }

  /** What is left of the hint once these actions are played, if they follow it. */
  skip(played) {
    const done = this.done + played.length;
    if (!this.actions || done >= this.actions.length) return null;
    if (!played.every((action, i) => isSame(action, this.actions[this.done + i]))) return null;
    return new Hint({ ...this, done, version: this.version + played.length });
  }
}

export function drawHint(table) {
  const { actions, reasons, done } = table.hint;
  const explain = (index) =>
    reasons.filter(({ action }) => action === index).map(({ text }) => html("p", {}, text));
  const steps = actions.map((action, index) =>
    html(
      "li",
      { class: index < done && "done" },
      describeAction(action, table.rules),
      explain(index),
    ),
  );
  const overall = explain(null);
  return html(
    "div",
    { class: "hint" },
    html("ol", { "aria-label": words.hint }, steps),
    overall.length > 0 && html("div", {}, words.wholeTurn, overall),
  );
}

function isSame(one, other) {
  return ["type", "tile", "from", "to"].every((key) => (one[key] ?? null) === (other[key] ?? null));
}
