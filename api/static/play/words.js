/** The page's own words, in the player's language. The game's words come from `/rules`. */

import { recall, remember } from "./storage.js";
import de from "./texts/de.js";
import en from "./texts/en.js";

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
