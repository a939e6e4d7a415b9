import { renderItemPage } from "item_page.js";
import { attachItemSearch } from "item_search.js";
import { buildHash, startRouter } from "router.js";
import { renderRuleTable } from "rule_table.js";

// Until this line runs, the page shows what it can without scripts.
document.documentElement.classList.add("has-scripts");
attachItemSearch("search", (item) => (location.hash = buildHash("item", { item })));
startRouter({ item: renderItemPage, rules: renderRuleTable });
