/** The page's own words, in the player's language. The game's words come from `/rules`. */

import { recall, remember } from "./storage.js";
import de from "./texts/de.js";
import en from "./texts/en.js";

const NAME_LETTERS = 30;
const CLOCK_DOUBT_SECONDS = 4;
const UNITS = Object.entries({ day: 86400, hour: 3600, minute: 60 });

export const LANGUAGES = { en, de };

export let language =
  [recall("language"), ...navigator.languages]
    .map((tag) => tag?.slice(0, 2))
    .find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";

export let words = LANGUAGES[language];

let readNow = Date.now;

export function speak(code) {
  language = code;
  words = LANGUAGES[code];
  remember("language", code);
}

/** The device's own clock may be wrong, so the page tells times by this one. */
export function keepTimeBy(readClock) {
  readNow = readClock;
}

export function countSecondsTo(time) {
  return (Date.parse(time) - readNow()) / 1000;
}

/** Such as "3 hours ago" or "in 40 seconds". All of the last minute is "now". */
export function tellTime(time) {
  const seconds = countSecondsTo(time);
  const format = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  if (unit) return format.format(Math.round(seconds / size), unit);
  // The server's clock is known only to a few seconds, and what it has just done is not to come.
  return format.format(seconds > CLOCK_DOUBT_SECONDS ? Math.ceil(seconds) : 0, "second");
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
