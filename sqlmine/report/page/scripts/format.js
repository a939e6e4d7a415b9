// Numbers as text. These match sqlmine/report/wording.py.

const MIN_PERCENT_SHARE = 0.05;
const INTEGERS = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export const formatInteger = (value) => INTEGERS.format(value);

export const formatCount = (count, noun) => `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;

// 100% is reserved for a share of exactly 1.
export const formatPercent = (share) => `${share < 1 ? Math.min(Math.round(share * 100), 99) : 100}%`;

// For a column, whose shares must be comparable.
export const formatSmallPercent = (share) =>
  share < 0.1 ? `${Number((share * 100).toPrecision(2))}%` : formatPercent(share);

export function formatShare(share) {
  if (share === 0 || share >= MIN_PERCENT_SHARE) return formatPercent(share);
  return `1 in ${formatInteger(Number((1 / share).toPrecision(2)))}`;
}

export function formatRatio(ratio) {
  if (ratio === null) return "";
  return `${ratio >= 10 ? formatInteger(ratio) : ratio.toFixed(ratio >= 1.2 ? 1 : 2)}×`;
}

export function formatMeasure(value) {
  if (value === null) return "";
  if (value === Infinity) return "∞";
  return value && Math.abs(value) < 0.001 ? value.toExponential(0) : String(Number(value.toPrecision(3)));
}
