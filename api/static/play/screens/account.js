/** Changing one's name, turning notifications on, and deleting oneself. */

import { button, html, panel, showColumn } from "../dom.js";
import { LOBBY } from "../routes.js";
import { words } from "../words.js";
import { drawNameForm } from "./welcome.js";

export function showAccount(page) {
  const { root, api, me, attempt } = page;
  const rename = (name) =>
    attempt(() => api.request("PATCH", "/me", { name }).then(() => location.assign(LOBBY)));
  showColumn(
    root,
    words.account,
    !me.restricted && panel("rename", null, drawNameForm(me.name, words.save, rename)),
    panel("push", words.notifications, drawPush(page)),
    panel("erase", null, html("p", {}, words.keptHere), drawErasure(page)),
  );
}

export function drawErasure({ api, attempt, reopen }) {
  const erase = async () => {
    await api.deleteAccount();
    history.replaceState(null, "", LOBBY);
    reopen();
  };
  const ask = () => confirm(words.reallyErase) && attempt(erase);
  return button("erase", ask, { class: "danger" }, words.erase);
}

function drawPush({ me, push, attempt, reopen }) {
  if (!push.isPossible) return html("p", {}, words.pushImpossible);
  const isOn = push.isOn(me);
  const toggle = () => attempt(() => (isOn ? push.turnOff() : push.turnOn(me)).then(reopen));
  return [
    html("p", {}, isOn ? words.pushIsOn : words.pushPitch),
    button("push", toggle, {}, isOn ? words.turnPushOff : words.turnPushOn),
  ];
}
