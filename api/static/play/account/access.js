/** Who can act for the player: their sessions, and the tokens that they gave to other clients. */

import { button, fill, form, html, list, panel, select } from "../dom.js";
import { drawCopyField } from "../fields.js";
import { listAll } from "../lists.js";
import { blame } from "../problems.js";
import { tellTime, words } from "../words.js";

/** This session can't be ended here, since a guest has no other way back. */
export async function drawSessions(page) {
  const { rows } = await listGrants(page, "/me/sessions", (session) => ({
    title: session.current ? words.thisSession : words.otherSession,
    facts: [words.began(tellTime(session.created_at))],
    ending: !session.current && [words.signOut, words.reallySignOut],
  }));
  return panel("games sessions", words.sessions, rows);
}

export async function drawTokens(page) {
  const { api, me, attempt } = page;
  if (!me.app.public_api || me.restricted) return null;
  const path = "/me/access_tokens";
  const secret = html("div", { role: "status" });
  let shownId = null;
  const { rows, read } = await listGrants(page, path, (token) => ({
    title: token.name,
    facts: [words.scopes[token.scope], words.expires(tellTime(token.expires_at))],
    ending: [words.revoke, words.reallyRevoke(token.name)],
    onEnd: () => token.id === shownId && fill(secret),
  }));
  const name = html("input", { required: true, maxlength: 80 });
  const scope = select(Object.entries(words.scopes));
  const create = async () => {
    await api.refresh();
    const { id, token } = await api
      .request("POST", path, { name: name.value, scope: scope.value })
      .catch(blame({ invalid_request: "bad_name" }));
    [name.value, shownId] = ["", id];
    fill(secret, drawCopyField(words.newToken, token));
    await read();
  };
  return panel(
    "games tokens",
    words.tokens,
    html("p", { class: "aside" }, words.tokensPitch),
    rows,
    form(
      () => attempt(create),
      html("label", {}, words.clientName, name),
      html("label", {}, words.clientMay, scope),
      html("button", {}, words.makeToken),
    ),
    secret,
  );
}

/** `describe` gives a row's `title`, `facts`, `onEnd`, and its `ending`'s label and question. */
async function listGrants({ api, attempt, signal }, path, describe) {
  const rows = html("div", {});
  const read = async () => fill(rows, list(await listAll(api, path, signal), drawRow));
  const end = async ({ id }) => {
    await api.refresh();
    await api.request("DELETE", `${path}/${id}`);
    await read();
  };

  function drawRow(grant) {
    const { title, facts, ending, onEnd } = describe(grant);
    const [label, question] = ending || [];
    const use = grant.last_used_at ? words.lastUsed(tellTime(grant.last_used_at)) : words.neverUsed;
    const about = html("p", { class: "aside" }, [...facts, use].join(" · "));
    const ask = () => confirm(question) && attempt(() => end(grant).then(onEnd));
    return html(
      "li",
      {},
      html("div", { class: "grant" }, html("strong", {}, title), about),
      ending && button(`${path} ${grant.id}`, ask, { class: "danger" }, label),
    );
  }

  await read();
  return { rows, read };
}
