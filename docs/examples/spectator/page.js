// Shows an app's leaderboard and follows one of its public games, with no credential.
// Open it as index.html?server=https://kingdom.example.com&app=demo
const given = new URLSearchParams(location.search);
const url = new URL("/graphql", given.get("server") ?? "http://localhost:8000");
const identity = { "X-App": given.get("app") ?? "demo" };

const PAUSE_MS = 5000;
const OVERVIEW = `{
  leaderboard(first: 10) { edges { node { rank rating player { name } } } }
  games(live: true, first: 1) { edges { node { id } } }
}`;
const FOLLOW = `subscription ($id: ID!) {
  game(gameId: $id) { status board turn { seat } seats { seat bot settlements player { name } } }
}`;

async function ask(query) {
  const response = await fetch(url, {
    method: "POST",
    headers: { ...identity, "Content-Type": "application/json" },
    body: JSON.stringify({ query }),
  });
  const { data, errors } = await response.json();
  if (errors) throw new Error(errors[0].message);
  return data;
}

/** Calls `show` with each result, until the subscription completes. */
function subscribe(query, variables, show) {
  const socket = new WebSocket(url.href.replace("http", "ws"), "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  return new Promise((resolve, reject) => {
    socket.onopen = () => send({ type: "connection_init", payload: identity });
    socket.onclose = ({ reason }) => reject(new Error(reason || "The connection was lost."));
    socket.onmessage = ({ data }) => {
      const { type, payload } = JSON.parse(data);
      const errors = type === "error" ? payload : payload?.errors;
      if (errors) reject(new Error(errors[0].message));
      else if (type === "connection_ack") send({ type: "subscribe", id: "1", payload: { query, variables } });
      else if (type === "next") show(payload.data);
      else if (type === "complete") resolve();
    };
  }).finally(() => socket.close());
}

// Players choose their own names, so those go into the page as text and never as markup.
function make(tag, properties, seat) {
  const element = Object.assign(document.createElement(tag), properties);
  if (seat !== undefined) element.dataset.seat = seat;
  return element;
}

const fill = (id, children) => document.getElementById(id).replaceChildren(...children);
const say = (text) => fill("status", [text]);
const nameOf = ({ player, bot }) => (player ? (player.name ?? "A former player") : `Bot (${bot.toLowerCase()})`);

function showLeaders(leaders) {
  fill("leaders", leaders.map((each) => make("li", { value: each.rank, textContent: `${nameOf(each)}: ${each.rating}` })));
}

function showGame({ game }) {
  const owners = new Map(game.seats.flatMap(({ seat, settlements }) => settlements.map((hex) => [hex, seat])));
  const rows = game.board.map((terrains, y) => {
    const row = make("div");
    for (const [x, className] of [...terrains].entries()) {
      const title = String.fromCharCode(65 + x) + (y + 1);
      row.append(make("span", { className, title }, owners.get(title)));
    }
    return row;
  });
  fill("board", rows);
  fill("seats", game.seats.map((each) => make("li", { textContent: nameOf(each) }, each.seat)));
  say(game.turn ? `${nameOf(game.seats[game.turn.seat])} is to move.` : "The game has ended.");
}

for (;;) {
  try {
    const { leaderboard, games } = await ask(OVERVIEW);
    showLeaders(leaderboard.edges.map(({ node }) => node));
    if (games.edges.length) await subscribe(FOLLOW, games.edges[0].node, showGame);
    else say("Nobody is playing in public just now.");
  } catch (error) {
    say(error.message);
  }
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
}
