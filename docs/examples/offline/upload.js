// Adds an ended game to the games of a guest, who signs up the first time.

export async function upload(server, app, saved) {
  const post = async (path, body, token) => {
    const headers = { "Content-Type": "application/json" };
    if (token) headers.Authorization = `Bearer ${token}`;
    const request = { method: "POST", headers, body: JSON.stringify(body) };
    const response = await fetch(`${server}/api/v1${path}`, request);
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.detail);
    return answer;
  };

  const known = localStorage.getItem("refresh_token");
  const session = known
    ? await post("/sessions", { refresh_token: known })
    : await post("/guests", { app, name: "Offline player" });
  localStorage.setItem("refresh_token", session.refresh_token);
  return post("/me/games", { record: JSON.parse(saved), seat: 0 }, session.token);
}
