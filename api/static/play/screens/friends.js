/** The player's friend code, their friends, and the players whom they have blocked. */

import { button, fill, form, html, list, panel, showColumn } from "../dom.js";
import { listAll } from "../lists.js";
import { locate } from "../routes.js";
import { tellName, words } from "../words.js";

export async function showFriends({ root, api, me, news, attempt, report, signal }) {
  const lists = html("div", { class: "panels" });
  const change = (work) => attempt(() => work().then(read));
  const offer = (label, { id }, work) => button(`${label} ${id}`, () => change(work), {}, label);
  const add = (whom) => api.request("POST", "/me/friends", whom);
  const remove = (path, { id }) => api.request("DELETE", `${path}/${encodeURIComponent(id)}`);
  const drawFriend = ({ player, status }) =>
    drawRow(
      player,
      words.friendStatuses[status],
      status === "received" && offer(words.accept, player, () => add({ player: player.id })),
      offer(words.remove, player, () => remove("/me/friends", player)),
    );
  const drawBlock = (player) =>
    drawRow(
      player,
      null,
      offer(words.unblock, player, () => remove("/me/blocks", player)),
    );

  async function read() {
    const [friends, blocks] = await Promise.all([
      listAll(api, "/me/friends", signal),
      listAll(api, "/me/blocks", signal),
    ]);
    fill(
      lists,
      friends.length > 0 && panel("games friends", words.friends, list(friends, drawFriend)),
      blocks.length > 0 && panel("games blocks", words.blocked, list(blocks, drawBlock)),
    );
  }

  await read();
  const code = html("input", { required: true, autocapitalize: "characters", autocomplete: "off" });
  const ask = () => change(() => add({ code: code.value }).then(() => (code.value = "")));
  const adding = form(
    ask,
    html("label", {}, words.theirCode, code),
    html("button", { class: "primary" }, words.addFriend),
  );
  const own = html("p", {}, words.yourCode, " ", html("code", {}, me.friend_code));
  showColumn(root, words.friends, panel("code", null, own, adding), lists);
  const matters = ({ type }) => type.startsWith("friend.");
  news.watch(matters, () => read().catch(report), signal);
}

function drawRow(player, state, ...buttons) {
  const link = html(
    "a",
    { href: locate("players", player.id) },
    html("strong", {}, tellName(player)),
    state && html("span", { class: "state" }, state),
  );
  return html("li", {}, link, html("div", { class: "ways" }, buttons));
}
