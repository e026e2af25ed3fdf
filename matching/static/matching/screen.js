// The two-pane screen: its keys, and what follows a decision.

import { bindKeys, doublePressGate } from "../romulus/keys.js";
import { LeafPane } from "./leaf.js";
import { byId } from "./rows.js";
import { SourcePane } from "./source.js";
import { TargetPane } from "./target.js";
import { Work } from "./work.js";

// The next leaf waits this long for suggestions that take the last decision into account.
const PATIENCE_MS = 800;

const setup = JSON.parse(byId("setup").textContent);
const texts = byId("matching").dataset;
const gate = doublePressGate();
let waiting = null;
let shownPending = false;

const work = new Work(texts.id, setup, { onChange: redraw, onAnswer: proceed, onProblem: complain });
const source = new SourcePane(setup, work, open);
const leaf = new LeafPane(setup, decide);
const target = new TargetPane(setup.target, decide);

function open(position) {
  clearTimeout(waiting?.timer);
  waiting = null;
  texts.busy = false;
  const outcome = work.leaves[position];
  shownPending = outcome.state === "pending";
  source.select(position);
  leaf.show(position, outcome);
  target.reset(outcome.target);
}

function redraw() {
  const outcome = work.leaves[source.current];
  source.draw();
  leaf.showOutcome(outcome);
  if (shownPending && outcome.state !== "pending" && !waiting) open(outcome.state === "review" ? source.current : source.next());
}

function complain(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: !message });
}

function afterSaving(choose, said) {
  waiting = { choose, timer: setTimeout(proceed, PATIENCE_MS) };
  texts.busy = true;
  byId("said").textContent = said;
  complain("");
}

function proceed() {
  if (waiting) open(waiting.choose());
}

function decide(position) {
  if (waiting || !gate()) return;
  const answer = setup.target[position]?.[1] ?? setup.states.no_category;
  afterSaving(() => source.next(), `${setup.source[source.current][1]} → ${answer}`);
  work.decide(source.current, position);
}

function undo() {
  const position = work.undo();
  if (position === undefined) byId("said").textContent = texts.nothingToUndo;
  else {
    clearTimeout(waiting?.timer);
    afterSaving(() => position, texts.undone);
  }
}

bindKeys({
  digit: (digit) => leaf.pick((digit + 9) % 10),
  Enter: () => leaf.pick(),
  ArrowDown: () => leaf.move(1),
  ArrowUp: () => leaf.move(-1),
  ArrowRight: () => open(source.beside(1)),
  ArrowLeft: () => open(source.beside(-1)),
  "/": () => target.focus(),
  m: () => leaf.toggleMore(),
  n: () => decide(null),
  s: () => open(source.next()),
  u: undo,
  "Control+z": undo,
});
open(source.next());
