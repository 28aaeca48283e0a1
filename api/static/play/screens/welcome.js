/** The first screen: a name is all that it takes to play. */

import { drawKeyForm } from "../account/key.js";
import { form, html, panel } from "../dom.js";
import { drawLandscape } from "../game/art.js";
import { blame } from "../problems.js";
import { words } from "../words.js";

// A missing app and a closed one are nothing that the player did.
const blameSignUp = blame({
  not_found: "no_guests",
  forbidden: "no_guests",
  invalid_request: "bad_name",
});

export function drawNameForm(value, label, save) {
  const limits = { required: true, maxlength: 80, pattern: ".*\\S.*" };
  const name = html("input", { ...limits, value, autocomplete: "nickname" });
  const submit = html("button", { class: "primary" }, label);
  return form(() => save(name.value.trim()), html("label", {}, words.yourName, name), submit);
}

export function showWelcome(page, isInvited) {
  const { root, api, attempt, reopen } = page;
  const signUp = (name) =>
    attempt(() => api.signUp({ name }).then(() => void reopen(), blameSignUp));
  const welcome = panel(
    "welcome",
    null,
    drawLandscape(),
    html("h1", {}, isInvited ? words.invited : words.welcome),
    html("p", {}, words.pitch),
    drawNameForm("", words.carryOn, signUp),
  );
  const credit = html("p", { class: "aside" }, words.credit);
  root.replaceChildren(html("div", { class: "column" }, welcome, drawKeyForm(page), credit));
  welcome.querySelector("input").focus();
}
