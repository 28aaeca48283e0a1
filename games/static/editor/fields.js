/** The form's fields hold the whole scenario. The board and the buttons only edit them. */

export const form = document.querySelector("form.editor");

export const find = (name) => form.elements.namedItem(name);

/** Such as `section_0` to `section_3`. */
export function findEach(kind) {
  return [...form.querySelectorAll(`[name^="${kind}_"]`)];
}

export function readList(name) {
  return find(name)
    .value.split(/[\s,]+/)
    .filter(Boolean);
}

export function write(name, value) {
  find(name).value = Array.isArray(value) ? value.join(", ") : value;
  find(name).dispatchEvent(new Event("input", { bubbles: true }));
}

/** Those that are taken, in playing order. `row` is the number in the names of a seat's fields. */
export function listSeats() {
  const bots = findEach("bot").map((select) => select.value && select.selectedOptions[0].text);
  return ["Player", ...bots].map((name, row) => ({ name, row })).filter(({ name }) => name);
}
