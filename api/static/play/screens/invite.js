/** The table behind an invite link, shown before the player sits down. */

import { button, html, list, panel, showColumn } from "../dom.js";
import { locateGame } from "../routes.js";
import { tellClock, tellName, words } from "../words.js";

export async function showInvite({ root, api, me, rules, attempt, signal }, code) {
  const path = `/invites/${encodeURIComponent(code)}`;
  const invite = await api.request("GET", path, {}, { signal });
  const open = () => location.replace(locateGame(invite.game));
  const isMine = ({ player, status }) => player?.id === me.id && status === "seated";
  if (invite.seats.some(isMine)) return open();
  const facts = [
    tellClock(invite),
    invite.expansions.includes("nomads") && words.withNomads,
    invite.rated ? words.rated : words.unrated,
  ];
  const join = () => attempt(() => api.request("POST", `${path}/join`).then(open));
  showColumn(
    root,
    invite.host ? words.invitedBy(tellName(invite.host)) : words.invited,
    panel(
      "invite",
      words.players,
      list(invite.seats, (seat) => html("li", {}, rules.nameSitter(seat))),
      html("p", { class: "aside" }, facts.filter(Boolean).join(" · ")),
      button("join", join, { class: "primary" }, words.joinGame),
    ),
  );
}
