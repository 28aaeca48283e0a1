/** Setting up a game against bots or friends. */

import { form, html, panel, select } from "../dom.js";
import { blame } from "../problems.js";
import { locateGame } from "../routes.js";
import { tellClock, tellName, words } from "../words.js";

const OPPONENTS = 4;
const [MINUTE, DAY] = [60, 86400];
const CLOCKS = [
  {},
  { turn_seconds: 2 * MINUTE, bank_seconds: 10 * MINUTE },
  { turn_seconds: DAY, bank_seconds: 3 * DAY },
];
const blameSeats = blame({ invalid_request: "seated_twice", forbidden: "not_available" });

/** Gives the form's `element`, and a way to offer a friend without losing what is chosen. */
export function drawNewGame({ api, me, rules, attempt }) {
  const bots = rules.bots.map(({ name, title }) => [name, words.bot(title)]);
  const options = [["friend", words.friend], ...bots];
  const seats = new Map([["friend", {}], ...bots.map(([bot]) => [bot, { bot }])]);
  const opponents = Array.from({ length: OPPONENTS }, (_, index) =>
    index === 0 ? select(options, "easy") : select([["", words.nobody], ...options]),
  );
  const offerFriend = (player) => {
    const value = `player ${player.id}`;
    if (seats.has(value)) return;
    seats.set(value, { player: player.id });
    for (const opponent of opponents) {
      opponent.add(html("option", { value }, tellName(player)), opponent.length - bots.length);
    }
  };
  const clock = select(CLOCKS.map((terms, index) => [index, tellClock(terms)]));
  const [firstGame, nomads, runningScores, isPublic] = [false, false, true, false].map((checked) =>
    html("input", { type: "checkbox", checked }),
  );
  const start = async () => {
    const chosen = opponents.filter(({ value }) => value).map(({ value }) => seats.get(value));
    const game = await api
      .request("POST", "/games", {
        seats: [{ player: me.id }, ...chosen],
        setup: {
          preset: firstGame.checked ? "first_game" : null,
          expansions: nomads.checked ? ["nomads"] : null,
        },
        running_scores: runningScores.checked,
        visibility: isPublic.checked ? "public" : "private",
        ...CLOCKS[clock.value],
      })
      .catch(blameSeats);
    location.assign(locateGame(game.id));
  };
  const labelled = opponents.map((choice, i) => html("label", {}, words.opponent(i + 1), choice));
  const tick = (box, label) => html("label", { class: "tick" }, box, label);
  const element = panel(
    "new-game",
    words.newGame,
    form(
      () => attempt(start),
      html("div", { class: "opponents" }, labelled),
      html("label", {}, words.time, clock),
      tick(firstGame, words.firstGame),
      rules.hasNomads && tick(nomads, words.withNomads),
      tick(runningScores, words.runningScores),
      tick(isPublic, words.letWatch),
      html("button", { class: "primary" }, words.startGame),
    ),
  );
  return { element, offerFriend };
}
