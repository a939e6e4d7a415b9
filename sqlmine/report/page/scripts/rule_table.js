// The rule table. Controls write to the URL, and rendering reads only the URL.
import { data, itemsByCode } from "data.js";
import { createElement, createItemLink, createRow, getElement } from "dom.js";
import { formatCount, formatInteger, formatMeasure, formatPercent, formatRatio } from "format.js";
import { attachItemSearch } from "item_search.js";
import { readRoute, updateRoute } from "router.js";
import { downloadRules } from "rule_csv.js";
import { selectRules } from "rule_filter.js";
import { updatePlot } from "rule_plot.js";
import { describeSide, describeVerdict } from "rule_text.js";

const view = getElement("rules");
const table = getElement("rule-table");
const controls = [...view.querySelectorAll("select[name], input[name]")];
const defaults = new Map(controls.map((control) => [control.name, control.value]));
const sortHeaders = [...view.querySelectorAll("th:has(button)")];
let state;
let matchingRules = [];
let lastTypedControl = null;

function changeParameters(changes, options) {
  const { parameters } = readRoute();
  parameters.delete("page");
  for (const [name, values] of Object.entries(changes)) {
    parameters.delete(name);
    for (const value of [values].flat()) {
      if (value !== (defaults.get(name) ?? "")) parameters.append(name, value);
    }
  }
  updateRoute("rules", parameters, options);
}

// The state is read back from the controls, so that an invalid parameter is neither shown nor applied.
function applyParameters(parameters) {
  const values = {};
  for (const control of controls) {
    const value = parameters.get(control.name) ?? defaults.get(control.name);
    if (control.value !== value) control.value = value;
    if (control.selectedIndex === -1) control.value = defaults.get(control.name);
    values[control.name] = control.value;
  }
  return { ...values, items: [...new Set(parameters.getAll("item"))] };
}

function createItemFilter(code) {
  const name = itemsByCode.get(code)?.name ?? code;
  const button = createElement("button", { type: "button", "aria-label": `Remove the filter ${name}` }, name, " ✕");
  button.addEventListener("click", () => {
    changeParameters({ item: state.items.filter((each) => each !== code) });
    getElement("rule-item").focus();
  });
  return button;
}

function createRuleRow(rule) {
  const measures = ["boost", "cpir", "p_adjusted", "q_value"].map((name) => [name, formatMeasure(rule[name])]);
  return createRow(table, {
    antecedent: describeSide(rule.antecedent, createItemLink, " +\n"),
    consequent: describeSide(rule.consequent, createItemLink, " +\n"),
    count: formatInteger(rule.count),
    confidence: formatPercent(rule.confidence),
    lift: formatRatio(rule.lift),
    adjusted_lift: formatRatio(rule.adjusted_lift),
    verdict: describeVerdict(rule),
    kind: rule.kind,
    ...Object.fromEntries(measures),
  });
}

function renderPage(requestedPage) {
  const size = Number(state.size);
  const pageCount = Math.max(1, Math.ceil(matchingRules.length / size));
  state.page = Math.min(Math.max(requestedPage, 1), pageCount);
  const pageRules = matchingRules.slice((state.page - 1) * size, state.page * size);
  table.tBodies[0].replaceChildren(...pageRules.map(createRuleRow));
  getElement("page-status").textContent = `Page ${formatInteger(state.page)} of ${formatInteger(pageCount)}`;
  getElement("previous-page").disabled = state.page === 1;
  getElement("next-page").disabled = state.page === pageCount;
}

export function renderRuleTable(parameters) {
  if (!table) return;
  state = applyParameters(parameters);
  matchingRules = selectRules(state);
  view.classList.toggle("shows-analyst-columns", state.columns === "analyst");
  view.classList.toggle("is-empty", !matchingRules.length);
  getElement("item-filters").replaceChildren(...state.items.map(createItemFilter));
  getElement("rule-status").textContent =
    `${formatInteger(matchingRules.length)} of ${formatCount(data.rules.length, "rule")}`;
  getElement("download").disabled = !matchingRules.length;
  for (const header of sortHeaders) header.ariaSort = header.dataset.column === state.sort ? state.order : null;
  renderPage(parseInt(parameters.get("page")) || 1);
  updatePlot(matchingRules);
}

function attachListeners() {
  attachItemSearch("rule-item", (code) => changeParameters({ item: [...state.items, code] }));
  for (const control of controls) {
    const isTyped = control.matches("input");
    control.addEventListener(isTyped ? "input" : "change", () => {
      // The keystrokes of one number make one history entry.
      changeParameters({ [control.name]: control.value }, { replace: control === lastTypedControl });
      lastTypedControl = isTyped ? control : null;
    });
    control.addEventListener("blur", () => (lastTypedControl = null));
  }
  addEventListener("hashchange", () => (lastTypedControl = null));
  for (const header of sortHeaders) {
    const order = () => (header.ariaSort === "descending" ? "ascending" : "descending");
    header.addEventListener("click", () => changeParameters({ sort: header.dataset.column, order: order() }));
  }
  for (const [id, step] of [["previous-page", -1], ["next-page", 1]]) {
    getElement(id).addEventListener("click", () => {
      changeParameters({ page: state.page + step });
      if (table.getBoundingClientRect().top < 0) table.scrollIntoView();
    });
  }
  getElement("reset").addEventListener("click", () => updateRoute("rules", {}));
  getElement("download").addEventListener("click", () => downloadRules(matchingRules));
}

if (table) attachListeners();
