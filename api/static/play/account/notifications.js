/** Turning notifications on and off. */

import { button, fill, html, panel } from "../dom.js";
import { IS_FORGETFUL } from "../storage.js";
import { words } from "../words.js";

export function drawPush({ me, push, attempt, report }) {
  const element = panel("push", null);
  const show = (...children) => fill(element, html("h2", {}, words.notifications), children);
  const offer = (text, label, act) =>
    show(html("p", { role: "status" }, text), button(label, act, {}, label));
  const turnOff = () => attempt(() => push.turnOff().then(draw));

  /** Not an `attempt`, since the player may never answer the browser's prompt. */
  function turnOn() {
    push.turnOn(me).catch(report).then(draw);
    offer(words.pushAsked, words.turnPushOn, turnOn);
  }

  function draw() {
    const needsHome = IS_FORGETFUL && isSecureContext;
    if (!push.isPossible)
      show(html("p", {}, needsHome ? words.pushNeedsHome : words.pushImpossible));
    else if (push.isOn(me)) offer(words.pushIsOn, words.turnPushOff, turnOff);
    else offer(words.pushPitch, words.turnPushOn, turnOn);
  }

  draw();
  return element;
}
