/** The first screen: a name is all that it takes to play. */

import { form, html, panel } from "../dom.js";
import { drawLandscape } from "../game/art.js";
import { words } from "../words.js";

export function drawNameForm(value, label, save) {
  const limits = { required: true, maxlength: 80, pattern: ".*\\S.*" };
  const name = html("input", { ...limits, value, autocomplete: "nickname" });
  const submit = html("button", { class: "primary" }, label);
  return form(() => save(name.value.trim()), html("label", {}, words.yourName, name), submit);
}

export function showWelcome({ root, api, attempt, reopen }, isInvited) {
  const signUp = (name) => attempt(() => api.signUp({ name }).then(() => void reopen(), blameApp));
  const welcome = panel(
    "welcome",
    null,
    drawLandscape(),
    html("h1", {}, isInvited ? words.invited : words.welcome),
    html("p", {}, words.pitch),
    drawNameForm("", words.carryOn, signUp),
  );
  const credit = html("p", { class: "aside" }, words.credit);
  root.replaceChildren(html("div", { class: "column" }, welcome, credit));
  welcome.querySelector("input").focus();
}

/** At a sign-up, both mean that the app is missing or closed, which is nothing the player did. */
function blameApp(error) {
  if (["not_found", "forbidden"].includes(error.code)) error.code = "no_guests";
  throw error;
}
