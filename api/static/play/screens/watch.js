/** The public games that are being played. */

import { button, fill, html, showColumn } from "../dom.js";
import { drawGames } from "../lobby/games.js";
import { words } from "../words.js";
import { readPages } from "./ranking.js";

export async function showWatch(page) {
  const { root, api, news, attempt, report, signal } = page;
  // In the order of their creation, games don't change places with each move.
  const readPage = (cursor) =>
    api.request("GET", "/games", { live: true, order: "created", cursor }, { signal });
  let [pages, body] = [1, null];

  async function refresh() {
    const { results, next } = await readPages(readPage, pages);
    const showMore = () => attempt(() => ((pages += 1), refresh()));
    const more = next && button("more", showMore, {}, words.showMore);
    body ??= showColumn(root, words.watch);
    fill(
      body,
      drawGames({ ...page, refresh }, null, results, more) || html("p", {}, words.nothingToWatch),
    );
  }

  await refresh();
  news.watch(
    () => false,
    () => refresh().catch(report),
    signal,
  );
}
