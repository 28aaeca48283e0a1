/** The page's own words, in the player's language. The game's words come from `/rules`. */

import { recall, remember } from "./storage.js";
import de from "./texts/de.js";
import en from "./texts/en.js";

const NAME_LETTERS = 30;
const UNITS = Object.entries({ day: 86400, hour: 3600, minute: 60 });

export const LANGUAGES = { en, de };

export let language =
  [recall("language"), ...navigator.languages]
    .map((tag) => tag?.slice(0, 2))
    .find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";

export let words = LANGUAGES[language];

export function speak(code) {
  language = code;
  words = LANGUAGES[code];
  remember("language", code);
}

/** The set of codes may grow, so an unknown one gets a general sentence. */
export function explain(problem) {
  const text = words.problems[problem.code] ?? words.problems.unknown;
  return typeof text === "function" ? text(problem.params) : text;
}

/** Such as "3 hours ago" or "in 5 minutes". */
export function tellTime(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? ["second", Infinity];
  const format = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  return format.format(Math.trunc(seconds / size), unit);
}

/** Such as "5 minutes" or "2 days". */
export function tellDuration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ["second", 1];
  const format = new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "long" });
  return format.format(Math.floor(seconds / size));
}

export function tellClock({ turn_seconds: turn, bank_seconds: bank }) {
  return turn ? words.clock(tellDuration(turn), bank && tellDuration(bank)) : words.noClock;
}

/** A name that is safe inside a sentence: it is short, and its direction of writing stays in it. */
export function tellName({ name }) {
  const letters = [...new Intl.Segmenter().segment(name ?? words.erasedPlayer)];
  const kept = letters.length > NAME_LETTERS ? letters.slice(0, NAME_LETTERS - 1) : letters;
  const text = kept.map(({ segment }) => segment).join("");
  const isolated = /^[\p{ASCII}\p{Script=Latin}]*$/u.test(text) ? text : `\u2068${text}\u2069`;
  return kept === letters ? isolated : `${isolated}…`;
}
