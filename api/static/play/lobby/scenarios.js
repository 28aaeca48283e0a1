/** The app's scenarios, in their order: the tutorial's lessons, and the levels of its campaign. */

import { button, html, list, panel } from "../dom.js";
import { blame } from "../problems.js";
import { locateGame } from "../routes.js";
import { words } from "../words.js";

export const findSeries = ({ slug }) => (slug.startsWith("tutorial-") ? "tutorial" : "campaign");

export function drawSeries(page, scenarios, series) {
  const levels = scenarios.filter((level) => findSeries(level) === series);
  if (levels.length === 0) return null;
  const { title, pitch, start, all } = words.series[series];
  const awaited = levels.flatMap(({ locked, requires }) => (locked ? requires : []));
  const isToDo = ({ slug, best }) => !best || (best.stars === 0 && awaited.includes(slug));
  const next = levels.find((level) => !level.locked && isToDo(level));
  const drawLevel = (level) =>
    level.locked
      ? html(
          "li",
          { class: "locked" },
          level.name,
          html("small", {}, explainLock(level, scenarios)),
        )
      : html(
          "li",
          {},
          offerScenario(page, level.slug, level.name, "quiet"),
          level.best && drawStars(level.best.stars),
        );
  return panel(
    series,
    title,
    next && pitch && html("p", {}, pitch),
    next && offerScenario(page, next.slug, start(next.name), "primary"),
    html(
      "details",
      { open: series === "campaign" },
      html("summary", {}, all),
      list(levels, drawLevel),
    ),
  );
}

/** Starting a scenario would abort the player's unfinished game of it, so that one is opened. */
export function offerScenario({ api, attempt }, slug, label, style) {
  const start = () =>
    api.request("POST", `/scenarios/${slug}/games`).catch(blame({ forbidden: "locked" }));
  const open = async () => {
    const { results } = await api.request("GET", "/games", { scenario: slug, status: "active" });
    location.assign(locateGame((results[0] ?? (await start())).id));
  };
  return button(`${style} ${slug}`, () => attempt(open), { class: style }, label);
}

export function explainLock({ requires }, scenarios) {
  const isMissing = ({ slug, best, stars }) =>
    requires.includes(slug) && !(stars ? best?.stars : best);
  return words.locked(scenarios.filter(isMissing).map(({ name }) => name));
}

export function drawStars(count) {
  const attributes = { class: "stars", role: "img", "aria-label": words.stars(count) };
  return html("span", attributes, "★".repeat(count).padEnd(3, "☆"));
}
