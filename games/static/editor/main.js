/**
 * The admin's scenario editor. After each change it asks the server what the scenario comes to.
 * It draws with the play page's scripts, so that a designer sees what players will.
 */

import { button, fill, html } from "../play/dom.js";
import { describeAction } from "../play/game/history.js";
import { Rulebook } from "../play/rulebook.js";
import { ask, readJson } from "./asking.js";
import { showCards } from "./cards.js";
import { explainGoals, keepDistinct, offerLanguages, suggestSlug } from "./choices.js";
import { form, write } from "./fields.js";
import { Position } from "./position.js";

// A search takes seconds of CPU, so it waits until the designer has paused.
const [CHECK_AFTER_MS, SEARCH_AFTER_MS] = [80, 400];
// The fields that have no bearing on how the scenario plays.
const LISTING = /^(name|slug|draft|position|requires|hints|(language|title|text)_\d+)$/;
const STAR_SHARES = [0.5, 0.75, 1];

const rules = new Rulebook(readJson("rules"));
const position = new Position(rules);
const panel = form.querySelector(".reach");
let preview = new AbortController();

/** Each call ends the one before, so that an old answer is never shown. */
async function refresh() {
  preview.abort();
  const { signal } = (preview = new AbortController());
  const request = async (delay, more) => {
    await new Promise((done) => setTimeout(done, delay));
    return ask(form.dataset.preview, [...new FormData(form), ...more], signal);
  };
  panel.ariaBusy = true;
  panel.querySelector("button")?.remove();
  position.showTurn([]);
  let answer = await request(CHECK_AFTER_MS, []);
  if (signal.aborted) return;
  if (!answer.failure) position.lay(answer.board);
  if (answer.faults?.length === 0 && !signal.aborted) {
    answer = await request(SEARCH_AFTER_MS, [["search", 1]]);
  }
  if (!signal.aborted) show(answer);
}

function show({ failure, faults = [failure], reach }) {
  panel.ariaBusy = false;
  panel.dataset.kind = reach?.verdict.kind ?? "fault";
  if (!reach)
    return fill(
      panel,
      faults.map((fault) => html("p", {}, html("b", {}, fault))),
    );
  const { gold, actions, finding, verdict } = reach;
  const steps = actions.filter(({ type }) => type !== "end_turn");
  const setStars = () =>
    STAR_SHARES.forEach((share, n) => write(`star_${n}`, Math.ceil(share * gold)));
  position.showTurn(actions);
  fill(
    panel,
    html(
      "p",
      {},
      html("b", {}, verdict.text),
      gold > 0 && button("stars", setStars, { class: "button" }, `Set the stars for ${gold} gold`),
    ),
    html("p", {}, finding),
    steps.length > 0 &&
      html(
        "ol",
        { "aria-label": "The best turn" },
        steps.map((step) => html("li", {}, describeAction(step, rules))),
      ),
  );
}

["section", "goal"].forEach(keepDistinct);
explainGoals(rules);
suggestSlug();
offerLanguages();
showCards(rules);
form.addEventListener("input", ({ target }) => {
  form.dataset.unsaved = true;
  if (!LISTING.test(target.name)) refresh();
});
form.addEventListener("submit", () => (form.dataset.unsaved = false));
addEventListener(
  "beforeunload",
  (event) => form.dataset.unsaved === "true" && event.preventDefault(),
);
refresh();
