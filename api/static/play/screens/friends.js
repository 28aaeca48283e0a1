/** The player's friend code, their friends, and the players whom they have blocked. */

import { button, fill, form, html, list, panel, showColumn } from "../dom.js";
import { locate } from "../routes.js";
import { tellName, words } from "../words.js";

export async function showFriends({ root, api, me, news, attempt, report, signal }) {
  const lists = html("div", { class: "panels" });
  const change = (work) => attempt(() => work().then(read));
  const offer = (label, { id }, work) => button(`${label} ${id}`, () => change(work), {}, label);
  const drawFriend = ({ player, status }) =>
    drawRow(
      player,
      words.friendStatuses[status],
      status === "received" &&
        offer(words.accept, player, () => api.addFriend({ player: player.id })),
      offer(words.remove, player, () => api.removeFriend(player.id)),
    );
  const drawBlock = (player) =>
    drawRow(
      player,
      null,
      offer(words.unblock, player, () => api.setBlocked(player.id, false)),
    );

  async function read() {
    const [friends, blocks] = await Promise.all([api.listFriends(signal), api.listBlocks(signal)]);
    fill(
      lists,
      friends.length > 0 && panel("games friends", words.friends, list(friends, drawFriend)),
      blocks.length > 0 && panel("games blocks", words.blocked, list(blocks, drawBlock)),
    );
  }

  await read();
  const code = html("input", { required: true, autocapitalize: "characters", autocomplete: "off" });
  const ask = () => change(() => api.addFriend({ code: code.value }).then(() => (code.value = "")));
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
