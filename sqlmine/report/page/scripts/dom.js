// Builds elements. Strings become text nodes, so item names are never parsed as markup.
import { itemsByCode } from "data.js";
import { buildHash } from "router.js";

export const getElement = (id) => document.getElementById(id);

export function createElement(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function createItemLink(code) {
  return createElement("a", { class: "item", href: buildHash("item", { item: code }) }, itemsByCode.get(code).name);
}

// `cells` maps a header's data-column to the cell's content. A phone shows data-label in place of the header.
export function createRow(table, cells) {
  const headers = [...table.tHead.rows[0].cells];
  const createCell = (header) =>
    createElement(
      "td",
      { class: header.className, "data-label": header.textContent.trim() },
      ...[cells[header.dataset.column]].flat(),
    );
  return createElement("tr", {}, ...headers.map(createCell));
}
