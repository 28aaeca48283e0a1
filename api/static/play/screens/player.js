/** Another player, whom one can befriend, block or report. */

import { button, fill, form, html, panel, select, showColumn } from "../dom.js";
import { listAll } from "../lists.js";
import { notify } from "../notice.js";
import { ACCOUNT } from "../routes.js";
import { tellName, words } from "../words.js";
import { drawFriendship } from "./friends.js";

/** `game` is where the two met. A report takes it along as evidence. */
export async function showPlayer(page, id, game) {
  const { root, api, me, news, attempt, report, signal } = page;
  if (id === me.id) return location.replace(ACCOUNT);
  const quoted = encodeURIComponent(id);
  const get = (path) => api.request("GET", `/players/${quoted}${path}`, {}, { signal });
  const ties = html("div", { class: "panels" });
  const [player, { rating }] = await Promise.all([get(""), get("/stats")]);
  const block = () =>
    confirm(words.reallyBlock(tellName(player))) &&
    attempt(() => api.request("PUT", `/me/blocks/${quoted}`).then(refresh));

  async function refresh() {
    const [friends, blocks] = await Promise.all([
      listAll(api, "/me/friends", signal),
      listAll(api, "/me/blocks", signal),
    ]);
    const isBlocked = blocks.some((blocked) => blocked.id === id);
    const status = isBlocked ? "blocked" : friends.find((one) => one.player.id === id)?.status;
    const state = words.friendStatuses[status] ?? words.ties[status];
    const ways = drawFriendship({ ...page, refresh }, player, status);
    fill(
      ties,
      ways &&
        panel(
          "befriend",
          null,
          state && html("p", { role: "status" }, state),
          html("div", { class: "ways" }, ways),
        ),
      !isBlocked &&
        panel(
          "block",
          null,
          html("p", {}, words.blockPitch),
          button("block", block, { class: "danger" }, words.block),
        ),
    );
  }

  await refresh();
  const rated = rating && html("p", {}, words.theirRating(rating));
  showColumn(root, tellName(player), rated, ties, drawReport(page, id, game));
  const matters = ({ type }) => type.startsWith("friend.");
  news.watch(matters, () => refresh().catch(report), signal);
}

function drawReport({ api, attempt }, player, game) {
  const reason = select(Object.entries(words.reasons));
  const comment = html("input", { maxlength: 500 });
  const complain = async () => {
    const complaint = { player, game, reason: reason.value, comment: comment.value.trim() };
    await api.request("POST", "/reports", complaint);
    notify(words.reported, "news");
  };
  return panel(
    "report",
    words.reportPlayer,
    form(
      () => attempt(complain),
      html("label", {}, words.reason, reason),
      html("label", {}, words.comment, comment),
      html("button", { class: "danger" }, words.sendReport),
    ),
  );
}
