/** The time that is left for a turn, and then the reserve that a slow turn draws on. */

import { fill, html } from "../dom.js";
import { countSecondsTo, tellDuration, words } from "../words.js";

const HOUR = 3600;
const URGENT_SECONDS = 30;

/** Returns a function that redraws at once. */
export function startCountdown(element, findGame, signal) {
  const tick = () => {
    const { turn, seats, turn_seconds: allowed } = findGame();
    // The deadline includes the reserve.
    const left = Math.max(0, Math.ceil(countSecondsTo(turn?.deadline)));
    const { bank_seconds: bank, bot } = seats[turn?.seat] ?? {};
    if (turn?.deadline) fill(element, drawTimes(left, bank ?? 0));
    else fill(element, turn && allowed && !bot && html("small", {}, words.clockPaused));
    element.classList.toggle("urgent", left < URGENT_SECONDS || left <= bank);
  };
  const timer = setInterval(tick, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
  return tick;
}

function drawTimes(left, bank) {
  if (bank === 0) return tell(left);
  if (left <= bank) return [tell(left), html("small", {}, words.onReserve)];
  return [tell(left - bank), html("small", {}, `+ ${tell(bank)}`)];
}

function tell(seconds) {
  if (seconds >= HOUR) return tellDuration(seconds);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
