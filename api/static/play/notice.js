/** The bar at the top of the page, for an error or a piece of news. */

import { button, fill, html } from "./dom.js";
import { words } from "./words.js";

const bar = document.querySelector(".notice");

/** `kind` is "error", "connection" or "news". With no `content`, the bar goes away. */
export function notify(content, kind = "error") {
  bar.dataset.kind = kind;
  const dismiss = button("dismiss", () => notify(null), { "aria-label": words.dismiss }, "×");
  fill(bar, content && [html("span", {}, content), dismiss]);
}

/** A notice about the connection goes away by itself with the next answer. */
export function tellOfTrouble(isTroubled) {
  if (isTroubled) notify(words.slowLine, "connection");
  else if (bar.dataset.kind === "connection") notify(null);
}
