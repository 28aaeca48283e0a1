/** A text that the player is to copy, such as a link or a key. */

import { button, html } from "./dom.js";
import { words } from "./words.js";

export function drawCopyField(label, value) {
  const field = html("input", { readonly: true, value, "data-key": label });
  const copy = async ({ currentTarget }) => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      currentTarget.textContent = words.copied;
    } catch {
      // Plain HTTP has no clipboard. The text is selected, for the player to copy.
      field.focus();
    }
  };
  return html(
    "div",
    { class: "field" },
    html("label", {}, label, field),
    button(`copy ${label}`, copy, { class: "primary" }, words.copy),
  );
}
