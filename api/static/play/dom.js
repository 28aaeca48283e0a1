/** Making elements. A string child is always text, so a player's name can't become markup. */

const SVG = "http://www.w3.org/2000/svg";

export function html(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS(SVG, tag), attributes, children);
}

/**
 * `key` names the button across redraws, so that `fill` can give it the focus back. One that is
 * `disabled` keeps the focus too, so that a second Enter can't land on something else.
 */
export function button(key, act, { disabled, ...attributes }, ...children) {
  const state = disabled ? { "aria-disabled": true, tabindex: -1 } : { onclick: act };
  return html("button", { type: "button", "data-key": key, ...state, ...attributes }, ...children);
}

export function panel(name, title, ...children) {
  return html("section", { class: `panel ${name}` }, title && html("h2", {}, title), ...children);
}

/** Replace an element's children. Those that look the same stay, along with a click under way. */
export function fill(parent, ...children) {
  const fresh = flatten(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const old = [...parent.childNodes];
  const find = (key) => parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = [...parent.querySelectorAll("[role=group][data-key]")].map(
    ({ dataset, scrollLeft }) => [dataset.key, scrollLeft],
  );
  fresh.forEach((child, index) => {
    if (!old[index]) parent.append(child);
    else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
  });
  old.slice(fresh.length).forEach((child) => child.remove());
  for (const [key, left] of scrolled) find(key)?.scrollTo({ left });
  if (focused) (find(focused) ?? parent.closest("[tabindex]"))?.focus({ preventScroll: true });
}

/** A screen of one column. Gives the element that its panels go into. */
export function showColumn(root, title, ...children) {
  const body = html("div", { class: "panels" }, ...children);
  root.replaceChildren(html("div", { class: "column" }, html("h1", {}, title), body));
  return body;
}

/** `options` are pairs of a value and its label. */
export function select(options, chosen) {
  const offer = ([value, label]) => html("option", { value, selected: value === chosen }, label);
  return html("select", {}, options.map(offer));
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return html("form", { onsubmit }, ...children);
}

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...flatten(children));
  return element;
}

function flatten(children) {
  return children.flat(Infinity).filter(isPresent);
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

/** A list with an item for each value. */
export function list(values, draw, attributes = {}) {
  return html("ul", attributes, values.map(draw));
}
