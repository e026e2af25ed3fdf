// The bulk view: untick the wrong offers of a category, and confirm the rest.
import { bindKeys } from "../romulus/keys.js";
import { outbox } from "../romulus/outbox.js";
import { request } from "../romulus/requests.js";
import { Workbench } from "../romulus/workbench.js";
import { RETRY_MS, keepOffers, setFailure, showStage, watchFilters } from "./frame.js";

const READING_MS = 1000;
const stage = document.getElementById("stage");
const page = stage.dataset;
const confirmButton = document.querySelector("[data-key=Enter]");
const boxes = () => [...stage.querySelectorAll("input")];
const offerOf = (box) => Number(box.value);
// An offer that was unticked comes back unticked: after an undo, a look at another category, or a reload.
const unticked = new Set(JSON.parse(sessionStorage.getItem("unticked")));

let code = "";
let asked = 0;
let loading = Promise.resolve();
let retry;

const filters = watchFilters(() => load());
const bench = new Workbench({
  readingMs: READING_MS,
  undoing: ({ token, body }) => ({ url: page.undo, body: { batch: token, offers: body.ticks.map(({ offer }) => offer) } }),
  onUndo: ({ body }) => load(body.code),
});

/** One at a time, and after what is being saved: each load gives up the offers of the one before. */
function load(wanted = code) {
  const turn = ++asked;
  code = wanted;
  clearTimeout(retry);
  stage.inert = true;
  count();
  loading = loading.then(async () => {
    await outbox.idle();
    if (turn !== asked) return;
    const batch = await request(`${page.batch}?${new URLSearchParams(filters())}`, { code }).catch((error) => error);
    if (turn !== asked) return;
    if (batch instanceof Error) fail(batch);
    else show(batch.html);
  });
}

function fail(error) {
  setFailure(error, () => load());
  showStage(false);
  retry = setTimeout(load, RETRY_MS);
}

function show(html) {
  stage.innerHTML = html;
  stage.inert = false;
  showStage(true);
  code = stage.querySelector(".batch")?.dataset.code ?? "";
  for (const box of boxes()) box.checked = !unticked.has(offerOf(box));
  bench.shown();
  stage.scrollIntoView();
  stage.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (!document.activeElement.closest("#filters")) boxes()[0]?.focus({ preventScroll: true });
  count();
}

function count() {
  for (const box of boxes()) unticked[box.checked ? "delete" : "add"](offerOf(box));
  sessionStorage.setItem("unticked", JSON.stringify([...unticked]));
  document.getElementById("ticked").textContent = boxes().filter((box) => box.checked).length;
  confirmButton.disabled = stage.inert || !boxes().length;
}

function confirm() {
  if (confirmButton.disabled || !bench.accepts()) return;
  const ticks = boxes().map((box) => ({ offer: offerOf(box), text_hash: box.dataset.hash, ticked: box.checked }));
  const summary = stage.querySelector("#batch-title").textContent;
  bench.act({ url: page.confirm, body: { code, ticks, seconds: bench.seconds }, summary });
  load();
}

function giveUp(lost) {
  for (const box of boxes()) if (lost.includes(offerOf(box))) box.closest("label").remove();
  bench.note(page.lost);
  if (boxes().length) count();
  else load();
}

function move(across, down) {
  const all = boxes();
  if (!all.length) return;
  const columns = getComputedStyle(stage.querySelector(".tiles")).gridTemplateColumns.split(" ").length;
  const at = all.indexOf(document.activeElement);
  all[at < 0 ? 0 : at + across + down * columns]?.focus();
}

function tickAll() {
  if (stage.inert) return;
  const checked = boxes().some((box) => !box.checked);
  for (const box of boxes()) box.checked = checked;
  count();
}

function nextCategory() {
  const next = stage.querySelector("[aria-current] + button") ?? stage.querySelector("nav button");
  load(next?.dataset.code);
}

bindKeys({
  Enter: confirm,
  a: tickAll,
  s: nextCategory,
  u: () => bench.undo(),
  "Control+z": () => bench.undo(),
  ArrowLeft: () => move(-1, 0),
  ArrowRight: () => move(1, 0),
  ArrowUp: () => move(0, -1),
  ArrowDown: () => move(0, 1),
});
stage.addEventListener("change", count);
stage.addEventListener("click", (event) => {
  const category = event.target.closest("nav button");
  if (category) load(category.dataset.code);
});
keepOffers(page.renew, () => (stage.inert ? [] : boxes().map(offerOf)), giveUp);
load();
