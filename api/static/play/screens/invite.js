/** The table behind an invite link, shown before the player sits down. */

import { button, html, list, panel, showColumn } from "../dom.js";
import { blame, blameTable } from "../problems.js";
import { locateGame } from "../routes.js";
import { tellClock, tellName, words } from "../words.js";

export async function showInvite({ root, api, me, rules, attempt, signal }, code) {
  const path = `/invites/${encodeURIComponent(code)}`;
  const open = (game) => location.replace(locateGame(game));
  const sitDown = async () =>
    open((await api.request("POST", `${path}/join`).catch(blameTable)).id);
  const invite = await api.request("GET", path, {}, { signal }).catch((problem) => {
    if (problem.code !== "game_not_active") blameTable(problem);
    if (problem.params.status === "aborted") blame({ game_not_active: "table_closed" })(problem);
  });
  // Once the game has started, joining gives its players their own seats, and refuses all others.
  if (!invite) return sitDown();
  const isMine = ({ player, status }) => player?.id === me.id && status === "seated";
  if (invite.seats.some(isMine)) return open(invite.game);
  const facts = [
    tellClock(invite),
    invite.expansions.includes("nomads") && words.withNomads,
    invite.rated ? words.rated : words.unrated,
  ];
  showColumn(
    root,
    invite.host ? words.invitedBy(tellName(invite.host)) : words.invited,
    panel(
      "invite",
      words.players,
      list(invite.seats, (seat) => html("li", {}, rules.nameSitter(seat))),
      html("p", { class: "aside" }, facts.filter(Boolean).join(" · ")),
      button("join", () => attempt(sitDown), { class: "primary" }, words.joinGame),
    ),
  );
}
