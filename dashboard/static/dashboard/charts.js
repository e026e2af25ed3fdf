// Draws each canvas that names a chart, from the JSON that it names and the words in its data attributes.
import { axis, colour, decimal, draw, guide, paint, percent, shareAxis } from "../correctness/charts.js";

const BINS = 10;
const dates = () => axis("", { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 12 } });

function reliability(bins, words) {
  const points = bins.map(({ right, wrong, mean_correctness: x }) => ({ x, y: right / (right + wrong), size: right + wrong }));
  const largest = Math.max(...points.map(({ size }) => size));
  const pointRadius = points.map(({ size }) => 3 + 7 * Math.sqrt(size / largest));
  const label = ({ raw }) => [`${words.accuracy} ${percent(1)(raw.y)}`, `${words.offers} ${decimal()(raw.size)}`];
  return {
    type: "line",
    data: {
      datasets: [
        { label: words.accuracy, data: points, ...paint("accent"), borderWidth: 1.5, pointRadius, pointHoverRadius: pointRadius, clip: false },
        guide(words.ideal, [{ x: 0, y: 0 }, { x: 1, y: 1 }]),
      ],
    },
    options: {
      layout: { padding: { right: 8 } },
      scales: { x: axis(words.correctness, { type: "linear", min: 0, max: 1 }), y: shareAxis(words.accuracy) },
      plugins: { tooltip: { filter: ({ raw }) => raw.size, displayColors: false, callbacks: { label } } },
    },
  };
}

function histogram(bins, words) {
  const places = [...Array(BINS).keys()];
  const counts = (side) => places.map((place) => bins.find(({ low }) => Math.round(low * BINS) === place)?.[side] ?? 0);
  return {
    type: "bar",
    data: {
      labels: places.map((place) => `${decimal(1)(place / BINS)}–${decimal(1)((place + 1) / BINS)}`),
      datasets: [
        { label: words.right, data: counts("right"), ...paint("accent"), pointStyle: "rect" },
        { label: words.wrong, data: counts("wrong"), ...paint("warn", "88"), borderWidth: 1, pointStyle: "rect" },
      ],
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: { x: axis(words.correctness, { grid: { display: false } }), y: axis(words.offers, { ticks: { precision: 0 } }) },
    },
  };
}

function automation({ periods }, words) {
  const label = ({ raw, dataIndex }) => [`${words.automation} ${percent(1)(raw)}`, `${words.offers} ${decimal()(periods[dataIndex].routed)}`];
  return {
    type: "bar",
    data: {
      labels: periods.map((period) => period.label),
      datasets: [{ label: words.automation, data: periods.map((period) => period.automation), ...paint("accent", "bb"), pointStyle: "rect" }],
    },
    options: { scales: { x: dates(), y: shareAxis("") }, plugins: { tooltip: { displayColors: false, callbacks: { label } } } },
  };
}

function audits({ periods, target }, words) {
  const lowest = Math.min(target, ...periods.filter(({ range }) => range).map(({ range }) => range[0]));
  const label = ({ raw, dataIndex }) => [`${words.precision} ${percent(1)(raw)}`, `${words.audits} ${decimal()(periods[dataIndex].audited)}`];
  return {
    type: "bar",
    data: {
      labels: periods.map((period) => period.label),
      datasets: [
        { type: "line", label: words.precision, data: periods.map((period) => period.precision), ...paint("accent"), borderWidth: 1.5, clip: false },
        guide(words.target, periods.map(() => target)),
        { label: words.interval, data: periods.map((period) => period.range), backgroundColor: colour("accent", "33"), maxBarThickness: 14, pointStyle: "rect" },
      ],
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: { x: dates(), y: shareAxis("", { min: Math.max(0, Math.floor(10 * lowest - 0.1) / 10) }) },
      plugins: { tooltip: { filter: ({ datasetIndex }) => datasetIndex === 0, displayColors: false, callbacks: { label } } },
    },
  };
}

function counts(rows, words) {
  const room = innerWidth < 600 ? 12 : 45;
  const name = ({ code, label }) => `${code} ${label.length > room ? `${label.slice(0, room)}…` : label}`;
  const label = ({ dataIndex }) => {
    const { estimate, low, high } = rows[dataIndex];
    return `${decimal()(estimate)} (${decimal()(low)} – ${decimal()(high)})`;
  };
  return {
    type: "bar",
    data: {
      labels: rows.map(name),
      datasets: [
        { label: words.interval, data: rows.map(({ low, high }) => [low, high]), ...paint("text"), barThickness: 2, grouped: false, pointStyle: "rect" },
        { label: words.estimate, data: rows.map((row) => row.estimate), ...paint("accent", "88"), maxBarThickness: 18, grouped: false, pointStyle: "rect" },
      ],
    },
    options: {
      indexAxis: "y",
      interaction: { mode: "index", axis: "y", intersect: false },
      scales: { x: axis(words.offers, { min: 0, ticks: { precision: 0 } }), y: axis("", { grid: { display: false }, ticks: { autoSkip: false } }) },
      plugins: { tooltip: { filter: ({ datasetIndex }) => datasetIndex === 1, displayColors: false, callbacks: { label } } },
    },
  };
}

const CHARTS = { reliability, histogram, automation, audits, counts };

for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
  const data = JSON.parse(document.getElementById(canvas.dataset.source).textContent);
  draw(canvas, () => CHARTS[canvas.dataset.chart](data, canvas.dataset));
}
