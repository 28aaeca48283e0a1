/** The page's addresses. They are fragments, which keeps invite codes out of servers' logs. */

export const LOBBY = "#/";

export const ACCOUNT = "#/account";

export const FRIENDS = "#/friends";

export const RATINGS = "#/ratings";

export const WATCH = "#/watch";

/** Such as `locate("ladders", slug)`. */
export const locate = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export const locateGame = (id) => locate("games", id);

/** A whole address, for sending to someone else. */
export const share = (...parts) => new URL(locate(...parts), location.href).href;

/** Such as `["games", id]`, or `[]` for the lobby. */
export function readRoute() {
  try {
    return location.hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [];
  }
}
