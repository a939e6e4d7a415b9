// Plots the filtered rules. Plotly is decompressed when the plot is first shown.
import { decompress, itemsByCode, terms } from "data.js";
import { createElement, getElement } from "dom.js";
import { formatCount, formatInteger, formatPercent, formatRatio } from "format.js";
import { describeSide, describeVerdict } from "rule_text.js";

// SVG stays responsive up to this many points, and unlike WebGL it prints.
const MAX_POINTS = 2000;
const DEBOUNCE_MILLISECONDS = 150;
const TOOLTIP_OFFSET = 12;

const plot = getElement("plot");
const tooltip = getElement("plot-tooltip");
let plotlyLoaded;
let timer;
let plottedRules = [];

async function loadPlotly() {
  document.head.append(createElement("script", {}, await decompress("plotly-source").text()));
}

// Plotly's own tooltips parse markup and do not wrap, so this one is an ordinary element.
function showTooltip({ points: [point] }) {
  const rule = plottedRules[point.pointIndex];
  const createName = (code) => createElement("b", {}, itemsByCode.get(code).name);
  const measures = [
    formatCount(rule.count, terms.basket),
    `confidence ${formatPercent(rule.confidence)}`,
    `lift ${formatRatio(rule.lift)}`,
    describeVerdict(rule),
  ];
  tooltip.replaceChildren(
    createElement("div", {}, "If ", ...describeSide(rule.antecedent, createName)),
    createElement("div", {}, "then ", ...describeSide(rule.consequent, createName)),
    createElement("small", {}, measures.join(" · ")),
  );
  tooltip.hidden = false;
  const { x0, y0, y1 } = point.bbox;
  const maxLeft = plot.clientWidth - tooltip.offsetWidth;
  const isBelow = y0 < plot.clientHeight / 2;
  tooltip.style.left = `${Math.max(0, Math.min(x0 - tooltip.offsetWidth / 2, maxLeft))}px`;
  tooltip.style.top = `${isBelow ? y1 + TOOLTIP_OFFSET : y0 - tooltip.offsetHeight - TOOLTIP_OFFSET}px`;
}

function buildAxis(title, values) {
  const isWide = Math.max(...values) > 20 * Math.min(...values);
  const scale = isWide ? { type: "log", dtick: "D2", minorloglabels: "complete" } : { type: "linear" };
  return { ...scale, title: { text: title }, gridcolor: "#e6e9ee", automargin: true, exponentformat: "none" };
}

function setViewBoxes(isScalable) {
  for (const svg of plot.querySelectorAll(".main-svg")) {
    if (isScalable) svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    else svg.removeAttribute("viewBox");
  }
}

async function drawPlot(rules) {
  await (plotlyLoaded ??= loadPlotly());
  // The view may have been hidden in the meantime.
  if (!plot.clientWidth) return;
  const isFirstDraw = !plot.data;
  plottedRules = rules;
  const [x, y, color] = ["count", "lift", "confidence"].map((name) => rules.map((rule) => rule[name]));
  const colorbar = { title: { text: "Confidence", side: "right" }, tickformat: ".0%", thickness: 10, outlinewidth: 0 };
  const colorscale = [[0, "#c9dff2"], [0.6, "#4b93cf"], [1, "#0b2f5e"]];
  const marker = { color, colorscale, colorbar, cmin: Math.min(0.5, ...color), cmax: 1, size: 9, opacity: 0.8 };
  const layout = {
    width: plot.clientWidth,
    xaxis: buildAxis(`Number of ${terms.basket}s`, x),
    yaxis: { ...buildAxis("Lift", y), ticksuffix: "×" },
    margin: { t: 10, r: 10, b: 45, l: 55 },
    font: { family: getComputedStyle(plot).fontFamily },
    hovermode: "closest",
    // Dragging scrolls the page on a touch screen.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
  const trace = { type: "scatter", mode: "markers", x, y, marker, hoverinfo: "none" };
  await Plotly.react(plot, [trace], layout, { displayModeBar: false, showTips: false });
  if (isFirstDraw) {
    addEventListener("resize", () => plot.clientWidth !== plot.layout.width && drawPlot(plottedRules));
    // A viewBox lets print.css scale the plot to the paper.
    addEventListener("beforeprint", () => setViewBoxes(true));
    addEventListener("afterprint", () => setViewBoxes(false));
    plot.on("plotly_hover", showTooltip);
    plot.on("plotly_click", showTooltip);
    plot.on("plotly_unhover", () => (tooltip.hidden = true));
  }
}

export function updatePlot(rules) {
  tooltip.hidden = true;
  getElement("plot-limit").textContent =
    rules.length > MAX_POINTS
      ? `It shows the table's first ${formatInteger(MAX_POINTS)} of ${formatCount(rules.length, "rule")}.`
      : "";
  clearTimeout(timer);
  if (rules.length) timer = setTimeout(drawPlot, DEBOUNCE_MILLISECONDS, rules.slice(0, MAX_POINTS));
}
