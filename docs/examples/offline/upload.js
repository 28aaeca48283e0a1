// What needs the server. It is done as a guest, who signs up the first time.

export async function upload(url, app, saved) {
  const kingdom = await connect(url, app);
  return kingdom.request("POST", "/me/games", { record: JSON.parse(saved), seat: 0 });
}

/** In their order, each with the guest's best result and whether it is locked. */
export async function listScenarios(url, app) {
  const scenarios = [];
  for await (const scenario of (await connect(url, app)).list("/scenarios"))
    scenarios.push(scenario);
  return scenarios;
}

async function connect(url, app) {
  // A page with a bundler would install the package, and import "kingdom-client".
  const { Kingdom } = await import(`${url}/static/client/index.js`);
  const kingdom = new Kingdom({ url, app, storage: localStorage });
  await kingdom.signUp({ name: "Offline player" });
  return kingdom;
}
