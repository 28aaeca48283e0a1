/** What has changed in a game besides a plain build or move, told from the log. */

import { words } from "../words.js";
import { areNeighbours } from "./hexes.js";
import { isDeed, listKept } from "./history.js";
import { isNomadTile } from "./reference.js";

const TREASURE_GOLD = 3;
const PAYING_GOALS = ["families", "shepherds", "ambassadors"];

/** Sentences about the entries after a version, the newest first. The viewer's `name` is null. */
export function tellChanges({ game, log, rules, nameSeat }, after) {
  const kept = listKept(log);
  const treasures = findTreasures(game, log, kept);
  const title = ({ tile }) => rules.title(tile);
  const goals = game.setup.goals.filter((goal) => PAYING_GOALS.includes(goal));

  const tellGold = (entry, name) => {
    const found = treasures.filter((finder) => finder === entry).length * TREASURE_GOLD;
    const earned = entry.gold_paid - found;
    return [
      found > 0 && words.treasureFound(name, found),
      earned > 0 &&
        !name &&
        words.goalPaid(
          earned,
          goals.map((goal) => rules.title(goal)),
        ),
    ];
  };
  const tellSword = ({ to, rival_lost: { seat, tiles } }, name) => [
    words.swordStruck(name, nameSeat(seat), to),
    !nameSeat(seat) && tiles.map((tile) => words.tileLost(title(tile))),
  ];
  const tellLoss = (tile) =>
    (isNomadTile(game, tile) ? words.nomadTileGone : words.tileLost)(title(tile));
  const tell = (entry) => {
    const name = entry.seat === null ? null : nameSeat(entry.seat);
    return [
      tellGold(entry, name),
      entry.rival_lost && tellSword(entry, name),
      !name && entry.tiles_lost.map(tellLoss),
      tellRedraws(entry, log, rules),
      name && entry.type === "wall" && words.wallBuilt(name),
      name && game.turn && entry.type === "resigned" && words.resignedForBot(name),
      game.turn && entry.type === "clock_extended" && words.clockExtended,
    ];
  };
  const sentences = kept
    .filter(({ version }) => version > after)
    .reverse()
    .map(tell);
  return [...new Set(sentences.flat(Infinity).filter(Boolean))];
}

/** Who has left a waiting table, until another takes the seat. */
export function tellLeavers({ game, log, nameLeaver }) {
  const tell = ({ seat }) => {
    const [last, before] = log.filter((entry) => entry.seat === seat).reverse();
    if (last?.type !== "left") return [];
    return (before?.type === "joined" ? words.leftTable : words.declined)(nameLeaver(seat));
  };
  return game.seats.flatMap(tell);
}

/**
 * The entry that took each Treasure. The log does not name one, but it is the only tile that leaves
 * its space without anyone gaining it.
 */
function findTreasures(game, log, kept) {
  const gained = log.flatMap((entry) => entry.tiles_gained).map(({ hex }) => hex);
  const paid = kept.filter((entry) => entry.gold_paid >= TREASURE_GOLD);
  return (game.nomads ?? [])
    .filter(({ hex, tile }) => !tile && !gained.includes(hex))
    .map(({ hex }) => paid.find(({ to }) => areNeighbours(to, hex)));
}

/** Every card but the last had no room. In the middle of a turn, the first was face up already. */
function tellRedraws(entry, log, rules) {
  const findFaceUp = () =>
    log
      .slice(0, entry.version - 1)
      .flatMap((e) => e.cards_revealed)
      .at(-1);
  const cards = [...(isDeed(entry) ? [findFaceUp()] : []), ...entry.cards_revealed];
  return cards
    .slice(1)
    .map((card, i) => words.cardReplaced(rules.title(cards[i]), rules.title(card)));
}
