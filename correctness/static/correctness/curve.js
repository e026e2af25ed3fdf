// The chart of precision against coverage, with its band, the certified range, the target and the chosen threshold.
import { colour, guide, paint, percent, shareAxis } from "./charts.js";

const place = ({ coverage, precision }) => ({ x: coverage, y: precision });

export function curveChart({ points, target, chosen, certified }, words, onPick) {
  const curve = points.map(([threshold, x, y, low, high]) => ({ threshold, x, y, low, high }));
  const edge = (side) => ({ data: curve.map((point) => ({ x: point.x, y: point[side] })), borderWidth: 0 });
  const [last, first] = certified.map(place);
  const range = first ? [first, ...curve.filter(({ x }) => x > first.x && x < last.x), last] : [];
  // The band is very wide where few answers are assigned; it may run off the chart there.
  const floor = Math.min(target, ...curve.filter(({ x }) => x >= 0.2).map(({ low }) => low));
  const datasets = [
    { label: words.chosen, data: chosen.precision === null ? [] : [place(chosen)], ...paint("text"), borderColor: colour("surface"), borderWidth: 2, pointRadius: 7, pointHoverRadius: 7, clip: false },
    { label: first && words.certified, data: range, ...paint("good"), borderWidth: 5, borderCapStyle: "round", pointStyle: "line" },
    { label: words.precision, data: curve, ...paint("accent"), borderWidth: 2, pointStyle: "line", pointRadius: curve.length > 1 ? 0 : 4 },
    guide(words.target, [{ x: 0, y: target }, { x: 1, y: target }]),
    edge("low"),
    { label: words.band, ...edge("high"), fill: "-1", backgroundColor: colour("accent", "2b"), pointStyle: "rect" },
  ];
  const describe = ({ raw }) => [
    `${words.coverage} ${percent()(raw.x)}`,
    `${words.precision} ${percent(1)(raw.y)} (${percent(1)(raw.low)} – ${percent(1)(raw.high)})`,
  ];
  const pick = (event, _, chart) => {
    const coverage = chart.scales.x.getValueForPixel(event.x);
    onPick((curve.find(({ x }) => x >= coverage) ?? curve.at(-1)).threshold);
  };
  return {
    type: "line",
    data: { datasets },
    options: {
      elements: { point: { radius: 0, hoverRadius: 0 } },
      layout: { padding: { right: 6 } },
      interaction: { mode: "nearest", axis: "x", intersect: false },
      onClick: curve.length ? pick : null,
      scales: { x: shareAxis(words.coverage), y: shareAxis(words.precision, { min: Math.max(0, Math.floor(20 * floor - 0.2) / 20) }) },
      plugins: {
        tooltip: {
          displayColors: false,
          filter: ({ raw }) => "threshold" in raw,
          callbacks: { title: ([item]) => item && `${words.chosen} ${percent(1)(item.raw.threshold)}`, label: describe },
        },
      },
    },
  };
}
