// Fills item.html for the item that the URL names.
import { data, itemsByCode, terms } from "data.js";
import { createItemLink, createRow, getElement } from "dom.js";
import { formatCount, formatInteger, formatRatio, formatShare, formatSmallPercent } from "format.js";
import { buildHash } from "router.js";
import { hasItem } from "rule_filter.js";

// Shows the section's table, or else its text for no rows.
function fillSection(id, rows) {
  const section = getElement(id);
  if (!section) return;
  section.classList.toggle("is-empty", !rows.length);
  section.querySelector("tbody").replaceChildren(...rows);
}

function fillPartners(item, verdict) {
  const id = `item-${verdict}`;
  const table = getElement(id).querySelector("table");
  const partners = data.partners.filter((each) => each.item === item.item && each.verdict === verdict);
  const createPartnerRow = (partner) =>
    createRow(table, {
      item: createItemLink(partner.other_item),
      count: formatInteger(partner.count),
      confidence: formatSmallPercent(partner.count / item.count),
      baseline: formatSmallPercent(itemsByCode.get(partner.other_item).count / data.basket_count),
      adjusted_lift: formatRatio(partner.adjusted_lift),
      control: partner.control ?? "",
    });
  fillSection(id, partners.map(createPartnerRow));
}

// The rows were rendered, and their text escaped, by macros.html.
function fillRenderedRows(item, name) {
  const template = document.createElement("template");
  const rows = data.table_rows[name].filter((row) => row.items.includes(item.item));
  template.innerHTML = rows.map((row) => row.html).join("");
  fillSection(`item-${name}`, [...template.content.children]);
}

export function renderItemPage(parameters) {
  const code = parameters.get("item");
  const item = itemsByCode.get(code);
  getElement("item-name").textContent = item?.name ?? `Look up a ${terms.item}`;
  getElement("item-details").hidden = !item;
  getElement("item-index").hidden = Boolean(item);
  getElement("item-unknown").hidden = Boolean(item) || code === null;
  if (!item) return;

  const share = formatShare(item.count / data.basket_count);
  const codeText = item.name.includes(code) ? "" : `Code ${code}. `;
  getElement("item-facts").textContent =
    `${codeText}In ${formatCount(item.count, terms.basket)}: ${share} of all ${terms.basket}s.`;
  getElement("item-details").classList.toggle("is-rare", item.count < data.min_count);
  for (const verdict of ["reliable", "explained", "chance"]) fillPartners(item, verdict);
  for (const name of Object.keys(data.table_rows)) fillRenderedRows(item, name);

  const rules = data.rules.filter((rule) => hasItem(rule, code));
  const link = getElement("item-rules");
  link.hidden = !rules.length;
  link.href = buildHash("rules", { item: code, verdict: "all" });
  link.textContent = `See ${formatCount(rules.length, "rule")} with this ${terms.item}`;
}
