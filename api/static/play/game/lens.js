/**
 * Moving and zooming the board: drag, pinch, or the buttons. A tap never moves it, so a second tap
 * lands where the first did.
 */

import { button, html } from "../dom.js";
import { words } from "../words.js";

const [WIDTH, HEIGHT] = [868, 749];
// Pixels for each unit of the drawing, in which a hex is 40 across.
const [FINGER_SCALE, MOST_SCALE] = [0.9, 2];
const DRAG_PIXELS = 8;
const EDGE_PIXELS = 16;
// The last row can be dragged clear of the button that lies on the board.
const BUTTON_PIXELS = 40;

export class Lens {
  #drawing;
  #frame;
  #toggle;
  /** Where the drawing's corner lies in the frame. A scale of 0 stands for the whole board. */
  #view = { x: 0, y: 0, scale: matchMedia("(pointer: coarse)").matches ? FINGER_SCALE : 0 };
  #pointers = new Map();
  #dragged = 0;

  constructor(drawing) {
    this.#drawing = drawing;
    this.#frame = html("div", { class: "frame" }, drawing);
    const toggle = () => (this.#isZoomed ? this.showAll() : this.#zoomIn());
    this.#toggle = button("zoom", toggle, { class: "zoom" });
    this.element = html("div", { class: "board" }, this.#frame, this.#toggle);
    const listen = (type, handle) => this.#frame.addEventListener(type, handle, { capture: true });
    listen("pointerdown", (event) => this.#press(event));
    listen("pointermove", (event) => this.#move(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      listen(type, (event) => this.#pointers.delete(event.pointerId));
    }
    // A click with no `detail` came from a key or a screen reader, and ends no drag.
    listen("click", (event) => event.detail && this.#isDragging && event.stopPropagation());
    new ResizeObserver(() => this.#set(this.#view)).observe(this.#frame);
  }

  showAll() {
    this.#set({ ...this.#view, scale: 0 });
  }

  /** Move the board only if none of these elements is in sight, and then to the nearest. */
  bringIntoView(elements) {
    const offsets = this.#measureOffsets(elements);
    if (offsets.length === 0 || offsets.some(this.#isInSight)) return;
    const [[right, down]] = offsets.toSorted((a, b) => Math.hypot(...a) - Math.hypot(...b));
    this.#set({ ...this.#view, x: this.#view.x - right, y: this.#view.y - down });
  }

  /** Move the board to the first of these elements, and zoom out if another is still hidden. */
  bringAllIntoView(elements) {
    this.bringIntoView(elements.slice(0, 1));
    if (!this.#measureOffsets(elements).every(this.#isInSight)) this.showAll();
  }

  /** How far right of and below the frame's middle each element lies. */
  #measureOffsets(elements) {
    const frame = this.#frame.getBoundingClientRect();
    if (!frame.width) return [];
    this.#set(this.#view);
    return elements.map((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [
        x + width / 2 - frame.x - frame.width / 2,
        y + height / 2 - frame.y - frame.height / 2,
      ];
    });
  }

  #isInSight = ([right, down]) =>
    Math.abs(right) < this.#frame.offsetWidth / 2 - EDGE_PIXELS &&
    Math.abs(down) < this.#frame.offsetHeight / 2 - EDGE_PIXELS;

  get #leastScale() {
    return Math.min(this.#frame.clientWidth / WIDTH, this.#frame.clientHeight / HEIGHT);
  }

  get #scale() {
    return Math.max(this.#view.scale, this.#leastScale);
  }

  get #isZoomed() {
    return this.#view.scale > this.#leastScale;
  }

  get #isDragging() {
    return this.#dragged > DRAG_PIXELS;
  }

  #zoomIn() {
    const centre = { x: this.#frame.clientWidth / 2, y: this.#frame.clientHeight / 2 };
    this.#carry(centre, centre, Math.max(FINGER_SCALE / this.#scale, 1.5));
  }

  #press(event) {
    if (event.isPrimary) this.#pointers.clear();
    this.#dragged = this.#pointers.size > 0 ? Infinity : 0;
    this.#pointers.set(event.pointerId, this.#locate(event));
  }

  #move(event) {
    if (!this.#pointers.has(event.pointerId)) return;
    const before = this.#measureGrip();
    this.#pointers.set(event.pointerId, this.#locate(event));
    const after = this.#measureGrip();
    this.#dragged += Math.hypot(after.x - before.x, after.y - before.y);
    if (this.#isDragging) this.#carry(before, after, after.spread / before.spread || 1);
  }

  #locate({ clientX, clientY }) {
    const { x, y } = this.#frame.getBoundingClientRect();
    return { x: clientX - x, y: clientY - y };
  }

  /** The middle of one finger or two, and how far apart they are. */
  #measureGrip() {
    const [one, other = one] = this.#pointers.values();
    const spread = Math.hypot(one.x - other.x, one.y - other.y);
    return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, spread };
  }

  /** Zoom by a factor, so that what lay under `from` comes to lie under `to`. */
  #carry(from, to, factor) {
    const scale = Math.max(Math.min(this.#scale * factor, MOST_SCALE), this.#leastScale);
    const follow = (axis) => to[axis] - ((from[axis] - this.#view[axis]) * scale) / this.#scale;
    this.#set({ x: follow("x"), y: follow("y"), scale: scale > this.#leastScale ? scale : 0 });
  }

  #set(view) {
    this.#view = view;
    const keep = (at, room) => (room >= 0 ? room / 2 : Math.min(0, Math.max(at, room)));
    view.x = keep(view.x, this.#frame.clientWidth - WIDTH * this.#scale);
    const height = HEIGHT * this.#scale + (this.#isZoomed ? BUTTON_PIXELS : 0);
    view.y = keep(view.y, this.#frame.clientHeight - height);
    this.#drawing.style.width = `${WIDTH * this.#scale}px`;
    this.#drawing.style.translate = `${view.x}px ${view.y}px`;
    this.element.classList.toggle("zoomed", this.#isZoomed);
    this.#toggle.textContent = this.#isZoomed ? words.zoomOut : words.zoomIn;
  }
}
