const url = new URL(location.pathname, location.origin).href;

// A WebSocket sends no headers, so each subscription gets a client that carries them in its payload.
function fetcher(operation, options) {
  const wsClient = graphqlWs.createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: options?.headers,
  });
  return GraphiQL.createFetcher({ url, wsClient, enableIncrementalDelivery: false })(operation, options);
}

const defaultQuery = `# Put your app key or player token under Headers, below.
{
  me {
    name
    games(first: 5) { edges { node { id status version } } }
  }
}
`;

ReactDOM.createRoot(document.getElementById("explorer")).render(
  React.createElement(GraphiQL, {
    fetcher,
    defaultQuery,
    defaultHeaders: JSON.stringify({ Authorization: "Bearer kd_app_..." }, null, 2),
    defaultEditorToolsVisibility: "headers",
  }),
);
