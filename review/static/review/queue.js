// Feeds the reviewer screen from the queue, always one offer ahead.
import { outbox } from "../romulus/outbox.js";
import { request } from "../romulus/requests.js";
import { Card } from "./card.js";
import { RETRY_MS, keepOffers, setEnd, setFailure, watchFilters } from "./frame.js";
import { Screen } from "./screen.js";

const IN_HAND = 2;
const progress = document.getElementById("progress");
const today = document.getElementById("today");
const unskip = document.getElementById("unskip");

let hand = [];
let backlog = { waiting: 0 };
let claiming = Promise.resolve();
let poll;
let filing = []; // titles whose offers may be leaving the queue, with a decision that is still on its way

const screen = new Screen({
  onAct(answer, reach) {
    if (reach) {
      filing.push(hand[0].title_key);
      // After any claim that is under way, which may still bring such offers.
      claiming = claiming.then(() => answer).then(() => filing.shift());
    }
    take(hand.slice(1).filter(isFree));
  },
  async onUndo(card, answer) {
    const receipt = await answer;
    if (receipt?.held.includes(card.id)) take([card, ...hand.filter(({ id }) => id !== card.id)]);
    else if (receipt) screen.bench.note(progress.dataset.lost);
  },
});
const filters = watchFilters(() => take([]));

outbox.onAnswer((_entry, receipt) => {
  today.textContent = receipt?.today ?? today.textContent;
  drawProgress();
  if (!hand.length || !receipt) refill();
});

const isFree = ({ title_key }) => !filing.includes(title_key);
const inHand = () => hand.map(({ id }) => id);
// Offers whose answers are still on their way stay leased, and so are not handed out again.
const held = () => [...inHand(), ...outbox.pending.flatMap(({ body }) => body.offer ?? body.ticks?.map(({ offer }) => offer) ?? [])];

function take(cards) {
  hand = cards;
  setEnd("loading");
  draw();
  refill();
}

function giveUp(lost) {
  if (document.querySelector("dialog[open]")) return; // what is typed there is about the offer on the screen
  if (lost.includes(hand[0].id)) screen.bench.note(progress.dataset.lost);
  take(hand.filter(({ id }) => !lost.includes(id)));
}

function refill() {
  claiming = claiming.then(claim);
}

async function claim() {
  clearTimeout(poll);
  const asked = filters();
  const count = Math.max(0, IN_HAND - hand.length);
  const holding = held();
  try {
    const answer = await request(progress.dataset.claim, { ...asked, origin: asked.origin || null, count, holding });
    if (JSON.stringify(asked) !== JSON.stringify(filters())) return;
    hand.push(...answer.cards.filter(isFree).filter(({ id }) => ![...holding, ...held()].includes(id)).map((card) => new Card(card)));
    backlog = answer.backlog;
    setEnd(endState(asked));
    unskip.hidden = !backlog.skipped;
  } catch (error) {
    setFailure(error, refill);
  }
  draw();
  if (!hand.length) poll = setTimeout(refill, RETRY_MS);
}

function endState({ origin, domain }) {
  if (outbox.pending.length) return "loading";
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
keepOffers(progress.dataset.renew, inHand, giveUp);
take([]);
