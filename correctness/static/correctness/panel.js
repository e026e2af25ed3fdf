// The threshold panel: the figures and the chart follow the slider at once, and the server's preview catches up.
import { decimal, draw, percent } from "./charts.js";
import { curveChart } from "./curve.js";

const FORMATS = { coverage: percent(), precision: percent(1), lowest_precision: percent(1), errors: decimal(), hours_saved: decimal(1) };

const form = document.querySelector("[data-panel]");
const slider = form.querySelector("[data-slider]");
const canvas = form.querySelector("canvas");
const { mode, manual_percent: threshold, target_precision: target, audit_mode: audits } = form.elements;

const readOutlook = () => JSON.parse(form.querySelector("[data-outlook]").dataset.outlook);
let outlook = readOutlook();
const redraw = canvas ? draw(canvas, () => curveChart(outlook, canvas.dataset, slideTo)) : () => {};
slider.value = threshold.value;

function slideTo(value) {
  slider.value = 100 * value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

function followSlider() {
  threshold.value = slider.value;
  outlook.chosen = outlook.stops[slider.value];
  for (const figure of form.querySelectorAll("[data-figure]")) {
    figure.textContent = FORMATS[figure.dataset.figure](outlook.chosen[figure.dataset.figure]);
  }
  redraw();
}

form.addEventListener("input", ({ target: field }) => {
  // Nothing can be applied until the preview has said what it would do.
  form.querySelector("#apply-policy")?.setAttribute("aria-disabled", "true");
  if (field === slider || field === threshold) mode.value = "manual";
  if (field === target && mode.value === "manual") mode.value = "certified";
  if (field.name.endsWith("audit_share")) audits.value = "fixed";
  if (field === threshold) slider.value = threshold.value;
  if (field === slider) followSlider();
});

form.addEventListener("submit", (event) => {
  if (!form.querySelector("#apply-policy:not([aria-disabled])")) event.preventDefault();
});

// A preview is dropped if the form has changed since it was asked for: a newer one is on its way.
const settings = () => new URLSearchParams(new FormData(form)).toString();
let asked;
form.addEventListener("htmx:beforeRequest", () => { asked = settings(); });
form.addEventListener("htmx:beforeSwap", ({ detail }) => { detail.shouldSwap &&= asked === settings(); });

form.addEventListener("htmx:afterSwap", () => {
  outlook = readOutlook();
  if (mode.value === "certified" && outlook.threshold !== null) {
    slider.value = threshold.value = Number((100 * outlook.threshold).toFixed(1));
  }
  redraw();
});
