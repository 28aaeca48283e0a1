// Pages through a player's games, and fetches each again by its id: node relay/games.mjs
import relay from "relay-runtime";
import GameQuery from "./__generated__/GameQuery.graphql.js";
import GamesQuery from "./__generated__/GamesQuery.graphql.js";
import gamesFragment from "./__generated__/fragments_games.graphql.js";

const headers = {
  Authorization: `Bearer ${process.env.TOKEN}`,
  "Content-Type": "application/json",
};
const network = relay.Network.create(async ({ text }, variables) => {
  const body = JSON.stringify({ query: text, variables });
  return (await fetch(`${process.env.URL}/graphql`, { method: "POST", headers, body })).json();
});
const store = new relay.Store(new relay.RecordSource());
const environment = new relay.Environment({ network, store });

let games;
do {
  const after = games?.pageInfo.endCursor;
  const page = await relay.fetchQuery(environment, GamesQuery, { after }).toPromise();
  games = environment.lookup(relay.getSelector(gamesFragment, page)).data.me.games;
} while (games.pageInfo.hasNextPage);

for (const { node } of games.edges) {
  const again = await relay.fetchQuery(environment, GameQuery, { id: node.id }).toPromise();
  console.log(again.node.__id);
}
