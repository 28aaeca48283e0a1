/** A screen with a contest and its ranking, which grows by a page at a time and keeps up to date. */

import { button, fill, html, panel, showColumn } from "../dom.js";
import { locate, locateGame } from "../routes.js";
import { tellClock, tellName, words } from "../words.js";

/** `readPage` takes a cursor. This gives the first `count` pages as one. */
export async function readPages(readPage, count, cursor) {
  const page = await readPage(cursor);
  if (count === 1 || !page.next) return page;
  const rest = await readPages(readPage, count - 1, page.next);
  return { ...page, results: [...page.results, ...rest.results], next: rest.next };
}

/**
 * `read` gives the contest, and `readPage` a page of its ranking. `columns` are pairs of a heading
 * and a function that gives an entry's cell. `remark` gives notes to put under an entry's name,
 * and `legend` explains the table.
 */
export async function showRanking(page, { read, readPage, name, drawContest, ...table }) {
  const { root, me, news, attempt, report, signal } = page;
  let [pages, body] = [1, null];

  async function refresh() {
    const [contest, ranking] = await Promise.all([read(), readPages(readPage, pages)]);
    const showMore = () => attempt(() => ((pages += 1), refresh()));
    body ??= showColumn(root, name(contest));
    fill(
      body,
      panel("contest", null, drawContest({ ...page, refresh }, contest)),
      panel(
        "ranks",
        words.leaderboard,
        ranking.results.length > 0 ? drawTable(me, ranking.results, table) : words.nobodyYet,
        ranking.next && button("more", showMore, {}, words.showMore),
      ),
    );
  }

  await refresh();
  const matters = ({ type }) => !type.startsWith("turn.");
  news.watch(matters, () => refresh().catch(report), signal);
}

/** What a contest's games are like, and whatever `more` there is to say. */
export function drawTerms(contest, ...more) {
  const rated = contest.rated ? words.rated : words.unrated;
  const facts = [words.tableOf(contest.seats), tellClock(contest), rated, ...more];
  return html("p", {}, facts.filter(Boolean).join(" · "));
}

function drawTable(me, entries, { columns, remark = () => [], legend }) {
  const drawRow = (entry) => {
    const { rank, player, game } = entry;
    const isOther = player.id && player.id !== me.id;
    const href = game ? locateGame(game) : isOther && locate("players", player.id);
    const name = html(href ? "a" : "span", { href }, tellName(player));
    const remarks = remark(entry).filter(Boolean).join(" · ");
    const who = [name, remarks && html("p", { class: "aside" }, remarks)];
    const cells = [rank, who, ...columns.map(([, read]) => read(entry))];
    return html(
      "tr",
      { "aria-current": player.id === me.id },
      cells.map((cell) => html("td", {}, cell)),
    );
  };
  const heads = [words.place, words.player, ...columns.map(([head]) => head)];
  const headRow = html(
    "tr",
    {},
    heads.map((head) => html("th", {}, head)),
  );
  return [
    html("table", {}, headRow, entries.map(drawRow)),
    legend && html("p", { class: "aside" }, legend),
  ];
}
