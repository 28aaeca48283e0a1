/** Small helps with the ordinary fields. */

import { html } from "../play/dom.js";
import { find, findEach, form } from "./fields.js";

/** A choice that another of the selects has is swapped with it, and chance is all or nothing. */
export function keepDistinct(kind) {
  const selects = findEach(kind);
  let before = selects.map(({ value }) => value);
  const settle = (select, index) => {
    for (const other of selects.filter((one) => one !== select)) {
      if (!select.value) other.value = "";
      else if (other.value === select.value) other.value = before[index];
      else if (!other.value) other.value = [...other.options].map((o) => o.value).find(isFree);
    }
    before = selects.map(({ value }) => value);
    const nomads = form.querySelector("[name=expansions][value=nomads]");
    if (nomads && select.selectedOptions[0].text.includes("Nomads")) nomads.checked = true;
  };
  const isFree = (name) => name && selects.every(({ value }) => value !== name);
  selects.forEach((select, index) => select.addEventListener("input", () => settle(select, index)));
}

export function explainGoals(rules) {
  for (const select of findEach("goal")) {
    const text = html("p", { class: "aside" });
    const explain = () => (text.textContent = rules.text(select.value));
    select.after(text);
    form.addEventListener("input", explain);
    explain();
  }
}

/** The slug follows the name until the designer types one. */
export function suggestSlug() {
  const [name, slug] = [find("name"), find("slug")];
  let suggested = "";
  name.addEventListener("input", () => {
    if (slug.value !== suggested) return;
    const plain = name.value.normalize("NFKD").replace(/\p{Mark}/gu, "");
    const words = plain.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    slug.value = suggested = words.join("-").slice(0, 64);
  });
}

export function offerLanguages() {
  const add = form.querySelector(".add-language");
  add.addEventListener("click", () => {
    const rows = form.querySelectorAll(".words");
    const row = rows[0].cloneNode(true);
    row.querySelectorAll("[type=hidden], .errorlist").forEach((part) => part.remove());
    for (const label of row.querySelectorAll("label")) {
      const [input, renumber] = [label.nextElementSibling, (id) => id.replace(/0$/, rows.length)];
      label.htmlFor = input.id = renumber(input.id);
      Object.assign(input, { name: renumber(input.name), value: "", ariaInvalid: null });
    }
    add.before(row);
    add.disabled = rows.length + 1 >= Number(add.dataset.most);
    row.querySelector("input").focus();
  });
}
