/** The page's addresses. They are fragments, which keeps invite codes out of servers' logs. */

export const LOBBY = "#/";

export const locateGame = (id) => `#/games/${id}`;

export const locateInvite = (code) => new URL(`#/invites/${code}`, location.href).href;

export function readRoute() {
  const [, kind, name] = location.hash.match(/^#\/(games|invites)\/([\w-]+)$/) ?? [];
  return { gameId: kind === "games" && name, inviteCode: kind === "invites" && name };
}
