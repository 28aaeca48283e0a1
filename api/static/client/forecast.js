/**
 * The game as it will be once the pending actions are answered, so that they show at once.
 *
 * Only the mandatory builds are foreseen well enough to choose on, since their rule is so short.
 * After any other action nothing is legal until the server has spoken, and it has the last word.
 */

const COLUMNS = [..."ABCDEFGHIJKLMNOPQRST"];
const ALL_HEXES = COLUMNS.flatMap((_, row) => COLUMNS.map((column) => `${column}${row + 1}`));

export function forecast(game, pending) {
  return pending.reduce(foresee, game);
}

function foresee(game, action) {
  const next = { ...game, version: game.version + 1, legal: [] };
  if (!game.legal.some((option) => allows(option, action))) return next;
  const { type, tile, from, to } = action;
  const place = (seat) => {
    const kept = seat.settlements.filter((hex) => hex !== (type === "remove" ? to : from));
    const arrives = seat.seat === game.my_seat && ["build", "move"].includes(type);
    const settlements = arrives ? [...kept, to] : kept;
    const supply = seat.supply + seat.settlements.length - settlements.length;
    return { ...seat, settlements, supply };
  };
  const walls = type === "wall" ? [...game.walls, to] : game.walls;
  const after = { ...next, seats: game.seats.map(place), walls };
  if (type !== "build" || tile) return after;
  const turn = { ...game.turn, builds_left: game.turn.builds_left - 1 };
  return { ...after, turn, legal: listLegal(after, turn.builds_left, readLetter(game.board, to)) };
}

function allows(option, action) {
  const isAlike = ["type", "tile", "from"].every((name) => option[name] === (action[name] ?? null));
  return isAlike && option.to.includes(action.to);
}

function listLegal(game, owed, letter) {
  const offer = (type, to = []) => ({ type, tile: null, from: null, to });
  if (owed === 0) return [offer("end_turn"), offer("undo")];
  const taken = [...game.seats.flatMap((seat) => seat.settlements), ...(game.walls ?? [])];
  const free = ALL_HEXES.filter((h) => readLetter(game.board, h) === letter && !taken.includes(h));
  const own = game.seats[game.my_seat].settlements;
  const near = free.filter((hex) => own.some((other) => areNeighbours(hex, other)));
  const allowed = near.length > 0 ? near : free;
  // With no room a card is drawn, which can be neither foreseen nor undone.
  return allowed.length > 0 ? [offer("build", allowed), offer("undo")] : [];
}

function readLetter(board, hex) {
  const [row, column] = locate(hex);
  return board[row][column];
}

/** Every second row sits half a hex to the right. */
function areNeighbours(...hexes) {
  const [a, b] = hexes.map(locate).map(([row, column]) => ({ x: column + (row % 2) / 2, y: row }));
  return Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1;
}

function locate(hex) {
  return [Number(hex.slice(1)) - 1, COLUMNS.indexOf(hex[0])];
}
