"use strict";

// The document's examples are for an app key. With a player's token they would be refused, so
// this page then fits them to that player and to the game that they are playing. It does so as it
// loads and as the token changes, but not after a move, which would scroll the answer away.

let forAnAppKey;
let latestFitting = 0;

async function read(path, token) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`/api/v1${path}`, { headers }).catch(() => null);
  return response?.ok ? response.json() : null;
}

async function findPlayer() {
  const token = ui.authSelectors.authorized().toJS().bearer?.value;
  const me = token && (await read("/me", token));
  if (!me?.id) return null;
  const games = await read("/games?status=active&order=created&limit=1", token);
  const newest = games?.results[0];
  return { id: me.id, game: newest && (await read(`/games/${newest.id}`, token)) };
}

function fitOperation(operation, { id, game }) {
  const examples = { "X-Player": undefined, player_id: id, game_id: game?.id };
  for (const parameter of operation.parameters ?? []) {
    if (parameter.name in examples) parameter.example = examples[parameter.name];
  }
  const body = operation.requestBody?.content["application/json"].example;
  if (operation.operationId === "create_game") {
    body.seats[0].player = id;
    // Only an app key may choose the cards.
    delete body.setup.cards;
  }
  const option = game?.legal[0];
  if (operation.operationId === "play" && option) {
    const fields = Object.entries({ ...option, to: option.to?.[0] });
    body.actions = [Object.fromEntries(fields.filter(([, value]) => value))];
  }
}

async function writeDocument() {
  const player = await findPlayer();
  const described = JSON.parse(forAnAppKey);
  for (const operation of player ? Object.values(described.paths).flatMap(Object.values) : []) {
    fitOperation(operation, player);
  }
  return JSON.stringify(described);
}

async function fitExamples() {
  const fitting = ++latestFitting;
  const text = forAnAppKey && (await writeDocument());
  if (text && fitting === latestFitting && text !== ui.specSelectors.specStr()) {
    ui.specActions.updateSpec(text);
  }
}

function thenFitExamples(action) {
  return (...args) => {
    setTimeout(fitExamples);
    return action(...args);
  };
}

const ui = SwaggerUIBundle({
  url: "{{ schema_url|escapejs }}",
  dom_id: "#swagger-ui",
  plugins: [
    () => ({
      statePlugins: {
        auth: { wrapActions: { authorize: thenFitExamples, logout: thenFitExamples } },
      },
    }),
  ],
  async responseInterceptor(response) {
    if (response.body?.openapi) {
      forAnAppKey = response.text;
      response.text = await writeDocument();
    }
    return response;
  },
  ...{{ settings|safe }},
});
