// Selects and sorts the rules that the URL's parameters ask for.
import { data } from "data.js";

const SIDES = ["antecedent", "consequent"];

export function hasItem(rule, code, side) {
  return (side ? [side] : SIDES).some((each) => rule[each].present.includes(code) || rule[each].absent.includes(code));
}

const hasAbsence = (rule) => SIDES.some((side) => rule[side].negated || rule[side].absent.length);

export function selectRules(state) {
  const rules = data.rules.filter(
    (rule) =>
      (state.verdict === "all" || rule.verdict === state.verdict) &&
      rule.count >= Number(state.count) &&
      rule.lift >= Number(state.lift) &&
      rule.count * 100 >= Number(state.confidence) * rule.antecedent_count &&
      (!state.sign || hasAbsence(rule) === (state.sign === "absent")) &&
      state.items.every((code) => hasItem(rule, code, state.side)),
  );
  const direction = state.order === "ascending" ? 1 : -1;
  // A missing value sorts last. Ties, and the difference of two infinities, keep the default order.
  const compareBy = (name) => (a, b) => (a[name] === null) - (b[name] === null) || direction * (a[name] - b[name]);
  const compare = state.sort ? compareBy(state.sort) : (a, b) => direction * (b.rank - a.rank);
  return rules.sort((a, b) => compare(a, b) || a.rank - b.rank);
}
