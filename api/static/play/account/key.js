/**
 * Taking an account along. Its key is the session's refresh token. A page on iOS's Home Screen has
 * a storage of its own, so without the key a guest would begin there as a stranger.
 */

import { button, fill, form, html, panel } from "../dom.js";
import { drawCopyField } from "../fields.js";
import { blame } from "../problems.js";
import { IS_FORGETFUL } from "../storage.js";
import { words } from "../words.js";

export function drawKey({ api, attempt }) {
  const place = html("div", {});
  const reveal = async () => {
    const { refresh_token: key } = await api.refresh();
    fill(place, drawCopyField(words.yourKey, key));
  };
  fill(
    place,
    button("key", () => attempt(reveal), {}, words.showKey),
  );
  return panel(
    "key",
    words.keepAccount,
    html("p", {}, IS_FORGETFUL ? `${words.keptForAWeek} ${words.addToHome}` : words.keptHere),
    html("p", { class: "aside" }, words.keyPitch),
    place,
  );
}

export function drawKeyForm({ api, attempt, reopen }) {
  const key = html("input", { required: true, autocapitalize: "none", autocomplete: "off" });
  const blameKey = blame({
    invalid_request: "bad_key",
    unauthenticated: "bad_key",
    token_expired: "bad_key",
  });
  const signIn = () =>
    api.signIn({ refresh_token: key.value.trim() }).then(() => void reopen(), blameKey);
  return html(
    "details",
    { class: "panel returning" },
    html("summary", {}, words.haveAccount),
    form(
      () => attempt(signIn),
      html("label", {}, words.accountKey, key),
      html("button", {}, words.signIn),
    ),
  );
}
