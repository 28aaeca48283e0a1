const url = new URL(location.pathname, location.origin).href;
const root = document.getElementById("explorer");
const STORED_HEADERS = "kingdom.explorer.headers";
const STORED_VARIABLES = "kingdom.explorer.variables";
const PLACEHOLDER = /kd_(app|player)_(\.\.\.|…)/;

const defaultQuery = `# Run this to sign up as a guest.
# Your token goes under Headers, below,
# and stays there for every tab.
# With an app key, put this there:
# {"Authorization": "Bearer <key>"}
mutation SignUp {
  signUp(app: ${JSON.stringify(root.dataset.app)}, name: "Guest") {
    token
    player { id }
  }
}
`;
const nextQuery = `query Me {
  me { name }
  challenges(status: OPEN) {
    edges { node { id bots } }
  }
}
`;
const newGameQuery = `# Sign up first. This page remembers
# your id, and sends it as $me.
mutation NewGame($me: ID!) {
  createGame(input: {
    seats: [{player: $me}, {bot: EASY}]
  }) {
    id
    legal { type to }
  }
}
`;
const buildQuery = `# Run NewGame first. This page sends
# that game as $game, and the first hex
# where you may build as $to. Set them
# under Variables to choose for yourself.
mutation Build($game: ID!, $to: Hex!) {
  play(gameId: $game, actions: [
    {type: BUILD, to: $to}
  ]) {
    id
    turn { buildsLeft }
    legal { type to }
  }
}
`;

const readVariables = () => JSON.parse(localStorage.getItem(STORED_VARIABLES) ?? "{}");

/** Keeps what the next example needs from this answer. */
function rememberVariables({ signUp, createGame, play }) {
  const variables = readVariables();
  const game = createGame ?? play;
  if (signUp) variables.me = signUp.player?.id;
  if (game) Object.assign(variables, { game: game.id, to: game.legal?.[0]?.to?.[0] });
  localStorage.setItem(STORED_VARIABLES, JSON.stringify(variables));
}

let headerEditor = null;
const readHeaders = () => localStorage.getItem(STORED_HEADERS) ?? "{}";
const storeHeaders = (text) => localStorage.setItem(STORED_HEADERS, text);

/** GraphiQL keeps headers for each tab. This puts the shared ones back after a change of tab. */
function SharedHeaders() {
  const context = GraphiQL.React.useEditorContext();
  headerEditor = context.headerEditor;
  React.useLayoutEffect(
    () => headerEditor?.setValue(readHeaders()),
    [headerEditor, context.tabs[context.activeTabIndex].id],
  );
  return "Kingdom";
}

/** A failure is shown as an answer, since GraphiQL would show it as a stack trace. */
function subscribe(operation, sink, headers) {
  const client = graphqlWs.createClient({
    url: url.replace(/^http/, "ws"),
    // A WebSocket sends no headers, so its first message carries them.
    connectionParams: headers,
    retryAttempts: 0,
  });
  const error = (failure) => {
    const message = failure.reason || "The connection was lost.";
    sink.next({ errors: Array.isArray(failure) ? failure : [{ message }] });
    sink.complete();
  };
  return client.subscribe(operation, { ...sink, error });
}

async function fetcher(operation, options) {
  // The schema needs no credential, so a wrong one must not hide it.
  const headers = (operation.operationName !== "IntrospectionQuery" && options?.headers) || {};
  if (PLACEHOLDER.test(JSON.stringify(headers))) {
    return {
      errors: [{ message: "Headers holds a placeholder. Put a whole key or token there." }],
    };
  }
  const wsClient = { subscribe: (payload, sink) => subscribe(payload, sink, headers) };
  const send = GraphiQL.createFetcher({ url, wsClient, enableIncrementalDelivery: false });
  // Just after a change of tab, GraphiQL still names the last tab's operation.
  const definition = new RegExp(`(query|mutation|subscription)\\s+${operation.operationName}\\b`);
  const isNamed = definition.test(operation.query);
  const asked = isNamed ? operation : { ...operation, operationName: undefined };
  const isExample = /^mutation (NewGame|Build)\b/m.test(operation.query);
  const variables = { ...(isExample && readVariables()), ...operation.variables };
  const answer = await send({ ...asked, variables }, { ...options, headers });
  rememberVariables(answer.data ?? {});
  const token = answer.data?.signUp?.token;
  if (token) {
    storeHeaders(JSON.stringify({ Authorization: `Bearer ${token}` }, null, 2));
    headerEditor.setValue(readHeaders());
  }
  return answer;
}

ReactDOM.createRoot(root).render(
  React.createElement(
    GraphiQL,
    {
      fetcher,
      defaultTabs: [defaultQuery, nextQuery, newGameQuery, buildQuery].map((query) => ({ query })),
      defaultHeaders: readHeaders(),
      // A change of tab is an edit too, until the shared headers are back.
      onEditHeaders: () => setTimeout(() => storeHeaders(headerEditor.getValue())),
      defaultEditorToolsVisibility: "headers",
    },
    React.createElement(GraphiQL.Logo, {}, React.createElement(SharedHeaders)),
  ),
);
