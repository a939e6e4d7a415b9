// A rule in words, for the table, the plot's tooltip and the download.
import { terms } from "data.js";

// Returns the side as a list of strings and results of `renderItem`.
export function describeSide({ present, absent, negated }, renderItem, separator = " + ") {
  const joinTerms = (parts) => parts.flatMap((part, index) => (index ? [separator, ...part] : part));
  const parts = joinTerms([
    ...present.map((code) => [renderItem(code)]),
    ...absent.map((code) => [`${terms.absent} `, renderItem(code)]),
  ]);
  if (negated) return [present.length > 1 ? "not all of " : `${terms.absent} `, ...parts];
  return parts.length ? parts : [`any ${terms.basket}`];
}

export function describeVerdict({ verdict, control }) {
  return {
    reliable: "Reliable",
    explained: `Explained by ${control}`,
    superfluous: `Has a superfluous ${terms.item}`,
    background: "Background",
    chance: "Could be chance",
  }[verdict];
}
