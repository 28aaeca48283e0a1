/** The first screen: a name is all that it takes to play. */

import { html, panel } from "../dom.js";
import { drawLandscape } from "../game/art.js";
import { words } from "../words.js";

export function showWelcome({ root, guest, attempt, reopen }, isInvited) {
  const name = html("input", {
    required: true,
    maxlength: 80,
    pattern: ".*\\S.*",
    autocomplete: "nickname",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(async () => {
      await guest.signUp(name.value.trim());
      reopen();
    });
  };
  const form = html(
    "form",
    { onsubmit },
    html("label", {}, words.yourName, name),
    html("button", { class: "primary" }, isInvited ? words.joinGame : words.carryOn),
  );
  const welcome = panel(
    "welcome",
    null,
    drawLandscape(),
    html("h1", {}, isInvited ? words.invited : words.welcome),
    html("p", {}, words.pitch),
    form,
  );
  const credit = html("p", { class: "aside" }, words.credit);
  root.replaceChildren(html("div", { class: "column" }, welcome, credit));
  name.focus();
}
