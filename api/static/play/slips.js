/** Input that the player did not mean, which is dropped before any screen sees it. */

/** Whether this device has a touch screen. */
export const HAS_TOUCH = matchMedia("(any-pointer: coarse)").matches;
export const DOUBLE_TAP_MS = 500;
export const DOUBLE_TAP_PIXELS = 26;

let last = {};

export function ignoreSlips() {
  addEventListener("keydown", ignoreRepeat, { capture: true });
  addEventListener("click", ignoreSecondTap, { capture: true });
}

/** A key that is held down must not act again and again. */
function ignoreRepeat(event) {
  const isTyping = event.key === " " && event.target.matches("input, textarea");
  if (event.repeat && ["Enter", " "].includes(event.key) && !isTyping) drop(event);
}

/** The second of a double tap must not press what the first has brought under the finger. */
function ignoreSecondTap(event) {
  const { target, detail, timeStamp, clientX: x, clientY: y } = event;
  // A click with no `detail` came from a key or a screen reader.
  if (detail === 0) return;
  const control = target.closest("a, button");
  const name = control?.dataset.key ?? control?.textContent;
  // Safari counts the clicks of a mouse, but not the taps of a finger.
  const isNear = HAS_TOUCH && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS;
  const isSecond = detail > 1 || (isNear && timeStamp - last.timeStamp < DOUBLE_TAP_MS);
  if (control && isSecond && name !== last.name) drop(event);
  else last = { name, x, y, timeStamp };
}

function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}
