/** The player's name, notifications, key, sessions and access tokens, and deleting oneself. */

import { drawSessions, drawTokens } from "../account/access.js";
import { drawKey } from "../account/key.js";
import { drawPush } from "../account/notifications.js";
import { button, panel, showColumn } from "../dom.js";
import { blameName } from "../problems.js";
import { LOBBY } from "../routes.js";
import { words } from "../words.js";
import { drawNameForm } from "./welcome.js";

export async function showAccount(page) {
  const { root, api, me, attempt } = page;
  const rename = (name) =>
    attempt(() =>
      api.request("PATCH", "/me", { name }).then(() => location.assign(LOBBY), blameName),
    );
  const access = await Promise.all([drawSessions(page), drawTokens(page)]);
  showColumn(
    root,
    words.account,
    !me.restricted && panel("rename", null, drawNameForm(me.name, words.save, rename)),
    drawKey(page),
    drawPush(page),
    access,
    panel("erase", null, drawErasure(page)),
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
