/** News for a player who is not on the screen that shows it. */

import { html } from "./dom.js";
import { explainAbort, explainEnd } from "./game/endings.js";
import { notify } from "./notice.js";
import { FRIENDS, locate, locateGame, readRoute } from "./routes.js";
import { tellName, words } from "./words.js";

/** For each type of event: the screen that shows it, and what to say. */
const ANNOUNCEMENTS = {
  "game.started": ({ game }) => [locateGame(game), () => words.gameStarted],
  "game.invited": ({ game }) => [locateGame(game), () => words.invited],
  "game.aborted": ({ game }) => [
    locateGame(game),
    async (get) => `${words.statuses.aborted}. ${explainAbort(await get(`/games/${game}`))}`,
  ],
  // A scenario ends only by its player's own move.
  "game.finished": ({ game, scenario }) => [
    locateGame(game),
    !scenario && ((get) => tellEnd(game, get)),
  ],
  "invitation.declined": ({ game, player }) => [locateGame(game), naming(player, words.declined)],
  "friend.requested": ({ player }) => [FRIENDS, naming(player, words.asksFriendship)],
  "friend.accepted": ({ player }) => [FRIENDS, naming(player, words.isFriendNow)],
  "tournament.finished": ({ tournament }) => [
    locate("tournaments", tournament),
    () => words.tournamentFinished,
  ],
  "tournament.cancelled": ({ tournament }) => [
    locate("tournaments", tournament),
    () => words.tournamentCancelled,
  ],
  "player.disqualified": () => [null, () => words.problems.disqualified],
};

export async function announce(api, event) {
  const [href, write] = ANNOUNCEMENTS[event?.type]?.(event.data) ?? [];
  const isElsewhere = () => href !== locate(...readRoute());
  if (!write || !isElsewhere()) return;
  // Its game or player may have gone since, and then there is nothing to tell.
  const text = await Promise.resolve(write((path) => api.request("GET", path))).catch(() => null);
  if (text && isElsewhere()) notify(href ? html("a", { href }, text) : text, "news");
}

async function tellEnd(id, get) {
  const game = await get(`/games/${id}`);
  const isOut = game.tournament && !(await get(`/tournaments/${game.tournament}`)).joined;
  const sentences = [words.gameFinished, explainEnd(game), isOut && words.youAreWithdrawn];
  return sentences.filter(Boolean).join(" ");
}

function naming(id, write) {
  return async (get) => write(tellName(await get(`/players/${encodeURIComponent(id)}`)));
}
