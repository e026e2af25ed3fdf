// Feeds the reviewer screen from the queue, always one offer ahead.
import { Refusal, SignedOut, request } from "../romulus/outbox.js";
import { Card } from "./card.js";
import { Screen } from "./screen.js";
import { keepLeases, showEnd, watchFilters } from "./workbench.js";

const IN_HAND = 2;
const POLL_MS = 5000;
const progress = document.getElementById("progress");
const today = document.getElementById("today");
const unskip = document.getElementById("unskip");

let hand = [];
let backlog = { waiting: 0 };
let claiming = Promise.resolve();
let poll;

const screen = new Screen({
  onAct() {
    hand.shift();
    showEnd("loading");
    draw();
    refill();
  },
  onUndo(card) {
    hand = [card, ...hand.filter(({ id }) => id !== card.id)];
    draw();
  },
  onSaved(answer) {
    today.textContent = answer.today ?? today.textContent;
    drawProgress();
    if (!hand.length) refill();
  },
  onRefused: refill,
});
const filters = watchFilters(() => {
  hand = [];
  showEnd("loading");
  draw();
  refill();
});

// Offers whose answers are still on their way stay leased, and so are not handed out again.
const held = () => [...hand.map(({ id }) => id), ...screen.outbox.pending.flatMap(({ offer }) => offer ?? [])];

function refill() {
  claiming = claiming.then(claim);
}

async function claim() {
  clearTimeout(poll);
  const asked = filters();
  const count = Math.max(0, IN_HAND - hand.length);
  try {
    const answer = await request(progress.dataset.claim, { ...asked, origin: asked.origin || null, count, holding: held() });
    if (JSON.stringify(asked) !== JSON.stringify(filters())) return;
    hand.push(...answer.cards.filter(({ id }) => !held().includes(id)).map((card) => new Card(card)));
    backlog = answer.backlog;
    showEnd(endState(asked));
    unskip.hidden = !backlog.skipped;
  } catch (error) {
    showEnd(error instanceof SignedOut ? "signed-out" : "failed");
    if (error instanceof Refusal) document.querySelector("[data-reason]").textContent = error.message;
  }
  draw();
  if (!hand.length) poll = setTimeout(refill, POLL_MS);
}

function endState({ origin, domain }) {
  if (screen.outbox.pending.length) return "loading";
  if (backlog.with_colleagues) return "colleagues";
  if (backlog.skipped) return "skipped";
  return origin || domain ? "filtered" : "done";
}

function draw() {
  screen.show(hand[0] ?? null);
  drawProgress();
}

function drawProgress() {
  const counted = Number(progress.dataset.counted);
  const left = Math.min(counted, backlog.waiting + hand.length);
  const done = Number(today.textContent);
  document.getElementById("left").textContent = left.toLocaleString(document.documentElement.lang) + (left === counted ? "+" : "");
  progress.querySelector("progress").value = done / (done + left) || 0;
}

unskip.addEventListener("click", () => request(unskip.dataset.url, {}).then(refill, refill));
keepLeases(progress.dataset.renew, held);
screen.show(null);
refill();
