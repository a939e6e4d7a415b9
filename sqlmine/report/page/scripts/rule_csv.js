// Downloads rules as CSV in which a spreadsheet runs nothing.
import { data, itemsByCode, terms } from "data.js";
import { createElement } from "dom.js";
import { describeSide, describeVerdict } from "rule_text.js";

const FORMULA = new RegExp(`^(?:${data.formula_pattern})`);
// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK = "\ufeff";
const MEASURES = ["confidence", "lift", "adjusted_lift"];
const ANALYST_COLUMNS = ["kind", "boost", "cpir", "p_adjusted", "q_value"];

function quoteName(code) {
  const { name } = itemsByCode.get(code);
  return /[,"]| \+ |^not? /.test(name) ? JSON.stringify(name) : name;
}

const selectFields = (names) => Object.fromEntries(names.map((name) => [name, (rule) => rule[name]]));
const listCodes = (side) => JSON.stringify([...side.present, ...side.absent]);

const COLUMNS = {
  if: (rule) => describeSide(rule.antecedent, quoteName).join(""),
  then: (rule) => describeSide(rule.consequent, quoteName).join(""),
  [`${terms.basket}s`]: (rule) => rule.count,
  ...selectFields(MEASURES),
  verdict: describeVerdict,
  if_codes: (rule) => listCodes(rule.antecedent),
  then_codes: (rule) => listCodes(rule.consequent),
  ...selectFields(ANALYST_COLUMNS),
};

function formatCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

export function downloadRules(rules) {
  const getters = Object.values(COLUMNS);
  const lines = rules.map((rule) => getters.map((getValue) => formatCell(getValue(rule))).join(","));
  const text = [Object.keys(COLUMNS).join(","), ...lines, ""].join("\r\n");
  const url = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, text], { type: "text/csv" }));
  createElement("a", { href: url, download: "rules.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
