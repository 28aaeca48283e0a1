/** Set phrases, which each player reads in their own language. */

import { button, html, list, panel } from "../dom.js";
import { words } from "../words.js";

export function drawChat(table) {
  const { rules, messages } = table;
  const drawMessage = (message) => html("li", {}, quote(message, rules));
  const offer = ({ name, text }) => button(`say-${name}`, () => table.say(name), {}, text);
  return panel(
    "chat",
    words.chat,
    list(messages.toReversed(), drawMessage, { "aria-live": "polite" }),
    html("div", { class: "phrases" }, rules.phrases.map(offer)),
  );
}

export function quote({ player, phrase, text }, rules) {
  const said = text ?? rules.phrases.find(({ name }) => name === phrase)?.text;
  return [html("strong", {}, rules.nameSitter({ player })), ": ", html("bdi", {}, said)];
}
