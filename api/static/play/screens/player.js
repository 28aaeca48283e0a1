/** Another player, whom one can befriend, block or report. */

import { button, form, html, panel, select, showColumn } from "../dom.js";
import { notify } from "../notice.js";
import { tellName, words } from "../words.js";

/** `game` is where the two met. A report takes it along as evidence. */
export async function showPlayer({ root, api, me, attempt, signal }, id, game) {
  const quoted = encodeURIComponent(id);
  const player = await api.request("GET", `/players/${quoted}`, {}, { signal });
  const act = (done, ...request) =>
    attempt(() => api.request(...request).then(() => notify(done, "news")));
  const befriend = () => act(words.friendAsked, "POST", "/me/friends", { player: id });
  const block = () => act(words.blockedNow, "PUT", `/me/blocks/${quoted}`);
  const reason = select(Object.entries(words.reasons));
  const comment = html("input", { maxlength: 500 });
  const complain = () => {
    const complaint = { player: id, game, reason: reason.value, comment: comment.value.trim() };
    act(words.reported, "POST", "/reports", complaint);
  };
  showColumn(
    root,
    tellName(player),
    !me.restricted && panel("befriend", null, button("befriend", befriend, {}, words.addFriend)),
    panel(
      "block",
      null,
      html("p", {}, words.blockPitch),
      button("block", block, { class: "danger" }, words.block),
    ),
    panel(
      "report",
      words.reportPlayer,
      form(
        complain,
        html("label", {}, words.reason, reason),
        html("label", {}, words.comment, comment),
        html("button", { class: "danger" }, words.sendReport),
      ),
    ),
  );
}
