/** Zooming the board. On a phone a hex is smaller than a fingertip, so the first tap zooms in. */

import { button, html } from "../dom.js";
import { words } from "../words.js";

// Below this width of the whole board, in pixels, a hex is less than 32 across.
const WIDE_ENOUGH = 700;

export class Lens {
  #drawing;
  #frame;
  #toggle;

  constructor(drawing) {
    this.#drawing = drawing;
    this.#frame = html("div", { class: "frame" }, drawing);
    this.#toggle = button("zoom", () => (this.#isZoomed ? this.zoomOut() : this.#zoomIn()), {});
    const advice = html("span", { class: "aside tap-advice" }, words.tapToZoom);
    this.element = html(
      "div",
      { class: "board" },
      this.#frame,
      html("div", { class: "zoom" }, advice, this.#toggle),
    );
    this.#frame.addEventListener("click", (event) => this.#catchTap(event), { capture: true });
    this.zoomOut();
  }

  zoomOut() {
    this.element.classList.remove("zoomed");
    this.#toggle.textContent = words.zoomIn;
  }

  shows(element) {
    const [inner, outer] = [element, this.#frame].map((each) => each.getBoundingClientRect());
    const [x, y] = [inner.x + inner.width / 2, inner.y + inner.height / 2];
    return x > outer.left && x < outer.right && y > outer.top && y < outer.bottom;
  }

  get #isZoomed() {
    return this.element.classList.contains("zoomed");
  }

  #catchTap(event) {
    const { x, y, width, height } = this.#drawing.getBoundingClientRect();
    // A click with no `detail` came from a screen reader, which can't miss.
    const isFinger = matchMedia("(pointer: coarse)").matches && event.detail > 0;
    if (this.#isZoomed || !isFinger || width >= WIDE_ENOUGH) return;
    event.stopPropagation();
    this.#zoomIn((event.clientX - x) / width, (event.clientY - y) / height);
  }

  /** Centres on a point, given as shares of the board's width and height. */
  #zoomIn(across = 0.5, down = 0.5) {
    this.element.classList.add("zoomed");
    this.#toggle.textContent = words.zoomOut;
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = this.#frame;
    this.#frame.scrollTo(
      across * scrollWidth - clientWidth / 2,
      down * scrollHeight - clientHeight / 2,
    );
  }
}
