// Adds an ended game to the games of a guest, who signs up the first time.

export async function upload(url, app, saved) {
  // A page with a bundler would install the package, and import "kingdom-client".
  const { Kingdom } = await import(`${url}/static/client/index.js`);
  const kingdom = new Kingdom({ url, app, storage: localStorage });
  await kingdom.signUp({ name: "Offline player" });
  return kingdom.request("POST", "/me/games", { record: JSON.parse(saved), seat: 0 });
}
