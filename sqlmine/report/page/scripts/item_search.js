// A combobox that finds items by name or code, after the WAI-ARIA pattern.
import { data, terms } from "data.js";
import { createElement, getElement } from "dom.js";
import { formatCount } from "format.js";

const MAX_SUGGESTIONS = 10;

const normalizeText = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
const searchIndex = data.items.map((item) => ({ item, keys: [item.name, item.item].map(normalizeText) }));

// Exact matches come first. Otherwise the order is that of data.items: most frequent first.
function findItems(text) {
  const query = normalizeText(text);
  const words = query.split(" ");
  const getRank = ({ item, keys }) => (item.item === text ? 0 : keys.includes(query) ? 1 : 2);
  return searchIndex
    .filter(({ keys }) => words.every((word) => keys.some((key) => key.includes(word))))
    .sort((a, b) => getRank(a) - getRank(b))
    .map(({ item }) => item);
}

export function attachItemSearch(inputId, onSelect) {
  const input = getElement(inputId);
  const listbox = getElement(`${inputId}-options`);
  const status = getElement(`${inputId}-status`);
  let suggestions = [];
  let activeIndex = 0;

  function createOption(item, index) {
    const code = item.name.includes(item.item) ? "" : `${item.item} · `;
    const option = createElement(
      "li",
      { id: `${inputId}-option-${index}`, role: "option" },
      createElement("span", {}, item.name),
      createElement("small", {}, code + formatCount(item.count, terms.basket)),
    );
    option.addEventListener("click", () => selectItem(item));
    return option;
  }

  function showSuggestions(text) {
    const matches = text.trim() ? findItems(text) : [];
    suggestions = matches.slice(0, MAX_SUGGESTIONS);
    listbox.replaceChildren(...suggestions.map(createOption));
    listbox.hidden = !suggestions.length;
    input.ariaExpanded = String(!listbox.hidden);
    if (matches.length > suggestions.length) {
      status.textContent = `The first ${suggestions.length} of ${formatCount(matches.length, terms.item)}`;
    } else {
      status.textContent = text.trim() && !matches.length ? `No ${terms.item} matches.` : "";
    }
    activateOption(0);
  }

  function activateOption(index) {
    activeIndex = index;
    [...listbox.children].forEach((option, each) => (option.ariaSelected = String(each === index)));
    input.setAttribute("aria-activedescendant", listbox.children[index]?.id ?? "");
  }

  function selectItem(item) {
    input.value = "";
    showSuggestions("");
    onSelect(item.item);
  }

  input.addEventListener("input", () => showSuggestions(input.value));
  input.addEventListener("focus", () => showSuggestions(input.value));
  input.addEventListener("blur", () => showSuggestions(""));
  // Without this, the input's blur event removes the option before its click event.
  listbox.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!suggestions.length || event.isComposing) return;
    if (step) activateOption((activeIndex + step + suggestions.length) % suggestions.length);
    else if (event.key === "Enter") selectItem(suggestions[activeIndex]);
    else if (event.key === "Escape") showSuggestions("");
    else return;
    event.preventDefault();
  });
}
