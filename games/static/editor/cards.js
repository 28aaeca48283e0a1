/** The terrain cards that are drawn first, as a row that buttons add to. */

import { button, fill, html } from "../play/dom.js";
import { drawGroundIcon } from "../play/game/art.js";
import { form, listSeats, readList, write } from "./fields.js";

const LAND = ["grass", "canyon", "desert", "flower", "forest"];

export function showCards(rules) {
  const [box, row] = [form.querySelector(".cards"), html("ol", { tabindex: -1 })];
  const offer = (terrain) => {
    const add = () => write("cards", [...readList("cards"), terrain]);
    const attributes = { "aria-label": `Add a ${terrain} card` };
    return button(terrain, add, attributes, "+", drawGroundIcon(terrain), rules.title(terrain));
  };
  const drawCard = (terrain, index) => {
    const seats = listSeats();
    const whose = `${seats[index % seats.length].name}, turn ${Math.floor(index / seats.length) + 1}`;
    const remove = () => write("cards", readList("cards").toSpliced(index, 1));
    return html(
      "li",
      {},
      drawGroundIcon(terrain),
      html("span", {}, rules.title(terrain), html("small", {}, whose)),
      button(`card-${index}`, remove, { "aria-label": `Remove card ${index + 1}` }, "×"),
    );
  };
  const draw = () => fill(row, readList("cards").map(drawCard));
  box.querySelector("[name=cards]").type = "hidden";
  box.append(
    row,
    html("div", { class: "offers" }, LAND.map(offer)),
    html("p", { class: "aside" }, "The seats get these in turn, and then the shuffled deck."),
  );
  form.addEventListener("input", draw);
  draw();
}
