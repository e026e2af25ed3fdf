// What every chart shares: the stylesheet's colours, numbers in the page's language, and redrawing with the theme.
const language = document.documentElement.lang;

const formatter = (options, digits) => {
  const format = new Intl.NumberFormat(language, { ...options, minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (value) => (value === null ? "–" : format.format(value));
};
export const decimal = (digits = 0) => formatter({}, digits);
export const percent = (digits = 0) => formatter({ style: "percent" }, digits);

// The stylesheet's colours have six hexadecimal digits, so two more make them translucent.
export const colour = (name, opacity = "") =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim() + opacity;

export const paint = (name, opacity) => ({ borderColor: colour(name), backgroundColor: colour(name, opacity) });

export const guide = (label, data) => ({
  type: "line", label, data, ...paint("muted", "00"), borderWidth: 1.5, borderDash: [5, 4], pointRadius: 0, pointHitRadius: 0, pointStyle: "line",
});

export const axis = (text, options = {}) => ({
  title: { display: Boolean(text), text, color: colour("muted") },
  grid: { color: colour("line", "99") },
  border: { color: colour("line") },
  ...options,
  ticks: { color: colour("muted"), ...options.ticks },
});

export const shareAxis = (text, options = {}) =>
  axis(text, { type: "linear", min: 0, max: 1, ticks: { format: { style: "percent", minimumFractionDigits: 0, maximumFractionDigits: 1 } }, ...options });

// `describe` returns a Chart.js configuration. It is called again when the theme changes, or by the function returned.
export function draw(canvas, describe) {
  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, locale: language });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const redraw = () => {
    const { type, data, options } = describe();
    const labels = { color: colour("muted"), usePointStyle: true, boxHeight: 8, filter: (item) => item.text };
    options.plugins = { legend: { align: "end", labels }, ...options.plugins };
    const chart = Chart.getChart(canvas);
    if (chart) Object.assign(chart, { data, options }).update();
    else new Chart(canvas, { type, data, options });
  };
  redraw();
  document.addEventListener("themechange", redraw);
  return redraw;
}
