/** The time that is left for a turn. */

import { tellDuration } from "../words.js";

const HOUR = 3600;
const URGENT_SECONDS = 30;

/** `findSecondsLeft` gives NaN if no clock runs. Returns a function that redraws at once. */
export function startCountdown(element, findSecondsLeft, signal) {
  const tick = () => {
    const left = Math.max(0, Math.ceil(findSecondsLeft()));
    const minutes = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    element.textContent = Number.isNaN(left) ? "" : left < HOUR ? minutes : tellDuration(left);
    element.classList.toggle("urgent", left < URGENT_SECONDS);
  };
  const timer = setInterval(tick, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
  return tick;
}
