/** The app's scenarios, which for the demo app are the tutorial. */

import { button, html, list, panel } from "../dom.js";
import { locateGame } from "../routes.js";
import { words } from "../words.js";

export function drawTutorial(page, lessons) {
  if (lessons.length === 0) return null;
  const next = lessons.find(({ best }) => !best);
  const drawLesson = ({ slug, name, best }) =>
    html("li", {}, offerLesson(page, slug, name, "quiet"), best && drawStars(best.stars));
  return panel(
    "tutorial",
    words.tutorial,
    next && html("p", {}, words.tutorialPitch),
    next && offerLesson(page, next.slug, words.startLesson(next.name), "primary"),
    html("details", {}, html("summary", {}, words.allLessons), list(lessons, drawLesson)),
  );
}

export function offerLesson({ api, attempt }, slug, label, style) {
  const start = async () => {
    const game = await api.request("POST", `/scenarios/${slug}/games`);
    location.assign(locateGame(game.id));
  };
  return button(`${style} ${slug}`, () => attempt(start), { class: style }, label);
}

export function drawStars(count) {
  const attributes = { class: "stars", role: "img", "aria-label": words.stars(count) };
  return html("span", attributes, "★".repeat(count).padEnd(3, "☆"));
}
