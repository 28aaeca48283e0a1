/** The player's friend code, their friends, and the players whom they have blocked. */

import { button, fill, form, html, list, panel, showColumn } from "../dom.js";
import { listAll } from "../lists.js";
import { blame } from "../problems.js";
import { locate } from "../routes.js";
import { tellName, words } from "../words.js";

const blameFriend = blame({
  not_found: "unknown_friend",
  invalid_request: "own_code",
  forbidden: "not_available",
});

/** The buttons for each way in which two players can stand to each other. */
export function drawFriendship({ api, me, attempt, refresh }, player, status) {
  const offer = (label, request, question) => {
    const send = () => attempt(() => api.request(...request).then(refresh, blameFriend));
    return button(
      `${label} ${player.id}`,
      () => (!question || confirm(question)) && send(),
      {},
      label,
    );
  };
  const add = ["POST", "/me/friends", { player: player.id }];
  const remove = ["DELETE", `/me/friends/${encodeURIComponent(player.id)}`];
  const unblock = ["DELETE", `/me/blocks/${encodeURIComponent(player.id)}`];
  if (status === "blocked") return offer(words.unblock, unblock);
  if (status === "accepted")
    return offer(words.remove, remove, words.reallyRemove(tellName(player)));
  if (status === "sent") return offer(words.takeBack, remove);
  if (status === "received") {
    const question = words.reallyRefuse(tellName(player));
    return [offer(words.accept, add), offer(words.decline, remove, question)];
  }
  return !me.restricted && offer(words.addFriend, add);
}

export function drawFriends(page, name, title, friends) {
  const drawRow = ({ player, status }) => {
    const state = words.friendStatuses[status];
    const link = html(
      "a",
      { href: locate("players", player.id) },
      html("strong", {}, tellName(player)),
      state && html("span", { class: "state" }, state),
    );
    return html(
      "li",
      {},
      link,
      html("div", { class: "ways" }, drawFriendship(page, player, status)),
    );
  };
  return friends.length > 0 && panel(`games ${name}`, title, list(friends, drawRow));
}

export async function showFriends(page) {
  const { root, api, me, news, attempt, report, signal } = page;
  const lists = html("div", { class: "panels" });

  async function read() {
    const [friends, blocks] = await Promise.all([
      listAll(api, "/me/friends", signal),
      listAll(api, "/me/blocks", signal),
    ]);
    const blocked = blocks.map((player) => ({ player, status: "blocked" }));
    fill(
      lists,
      drawFriends({ ...page, refresh: read }, "friends", words.friends, friends),
      drawFriends({ ...page, refresh: read }, "blocks", words.blocked, blocked),
    );
  }

  await read();
  const code = html("input", {
    required: true,
    maxlength: 40,
    autocapitalize: "characters",
    autocomplete: "off",
  });
  const ask = async () => {
    await api.request("POST", "/me/friends", { code: code.value }).catch(blameFriend);
    code.value = "";
    await read();
  };
  const adding = form(
    () => attempt(ask),
    html("label", {}, words.theirCode, code),
    html("button", { class: "primary" }, words.addFriend),
  );
  const own = html("p", {}, words.yourCode, " ", html("code", {}, me.friend_code));
  showColumn(root, words.friends, panel("code", null, own, adding), lists);
  const matters = ({ type }) => type.startsWith("friend.");
  news.watch(matters, () => read().catch(report), signal);
}
