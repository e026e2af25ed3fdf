// The bulk view: untick the wrong offers of a category, and confirm the rest.
import { bindKeys, doublePressGate } from "../romulus/keys.js";
import { Outbox, request } from "../romulus/outbox.js";
import { allowUndo, keepLeases, say, sayUndone, showRefusal, watchFilters } from "./workbench.js";

const stage = document.getElementById("stage");
const page = stage.dataset;
const confirmButton = document.querySelector("[data-key=Enter]");
const boxes = () => [...stage.querySelectorAll("input")];
const shownCode = () => stage.querySelector(".batch")?.dataset.code;
const filters = watchFilters(() => load());
const gate = doublePressGate();
const done = [];
let shownAt = 0;

const outbox = new Outbox("bulk", {
  onSaved(body, answer) {
    if (answer.tokens) {
      done.push({ code: body.code, ...answer });
      allowUndo(true);
      say(answer.note);
      for (const message of new Set(answer.refusals)) showRefusal(message);
    }
    load(body.code);
  },
  onRefused(body, message) {
    showRefusal(message);
    load(body.code);
  },
});

async function load(code = shownCode()) {
  if (outbox.pending.length) return;
  const query = new URLSearchParams(filters());
  const batch = await request(`${page.batch}?${query}`, { code: code ?? "" }).catch(() => say(page.unreachable));
  if (!batch) return;
  stage.innerHTML = batch.html;
  stage.inert = false;
  shownAt = performance.now();
  gate(); // a second Enter must not confirm offers that have only just appeared
  if (!document.activeElement.closest("#filters")) boxes()[0]?.focus();
  count();
}

function count() {
  document.getElementById("ticked").textContent = boxes().filter((box) => box.checked).length;
  confirmButton.disabled = stage.inert || !boxes().length;
}

function confirm() {
  if (confirmButton.disabled || !gate()) return;
  const ticks = boxes().map((box) => ({ offer: Number(box.value), text_hash: box.dataset.hash, ticked: box.checked }));
  outbox.send(page.confirm, { code: shownCode(), ticks, seconds: (performance.now() - shownAt) / 1000 });
  stage.inert = true;
  count();
}

function undo() {
  const last = done.pop();
  if (!last) return;
  outbox.send(page.undo, { code: last.code, undone: last.tokens });
  allowUndo(done.length);
  sayUndone(last.note);
}

function move(across, down) {
  const all = boxes();
  if (!all.length) return;
  const columns = getComputedStyle(stage.querySelector(".tiles")).gridTemplateColumns.split(" ").length;
  const at = all.indexOf(document.activeElement);
  all[at < 0 ? 0 : at + across + down * columns]?.focus();
}

function tickAll() {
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
  u: undo,
  "Control+z": undo,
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
keepLeases(page.renew, () => boxes().map((box) => Number(box.value)));
load();
