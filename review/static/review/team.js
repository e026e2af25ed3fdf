// The chart of offers reviewed per day.
import { axis, draw, paint } from "../correctness/charts.js";

const canvas = document.getElementById("daily");
const days = JSON.parse(document.getElementById("days").textContent);
const dates = new Intl.DateTimeFormat(document.documentElement.lang, { day: "numeric", month: "short", timeZone: "UTC" });

if (canvas) {
  draw(canvas, () => ({
    type: "bar",
    data: {
      labels: days.map(([day]) => dates.format(new Date(day))),
      datasets: [{ data: days.map(([, count]) => count), ...paint("accent"), borderRadius: 3 }],
    },
    options: {
      scales: { x: axis("", { grid: { display: false }, ticks: { maxRotation: 0 } }), y: axis("", { ticks: { precision: 0 } }) },
      plugins: { legend: { display: false } },
    },
  }));
}
