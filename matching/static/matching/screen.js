// The matching screen: its keys, and which leaf comes next.

import { bindKeys } from "../romulus/keys.js";
import { Workbench, keepLeases } from "../romulus/workbench.js";
import { LeafPane } from "./leaf.js";
import { byId } from "./rows.js";
import { SourcePane } from "./source.js";
import { TargetPane } from "./target.js";
import { Work } from "./work.js";

// The next leaf waits this long for suggestions that take the last decision into account.
const PATIENCE_MS = 800;

const setup = JSON.parse(byId("setup").textContent);
const page = byId("matching").dataset;
const labelOf = (side, position) => setup[side][position][1];
const linkTo = (position) => `${location.pathname}#leaf-${position}`;

/** How the current leaf stood when it was drawn: the server refuses to replace any other decision. */
let seen;
/** Counts the changes of leaf, so that a late answer never moves a person who has gone elsewhere. */
let visit = 0;

const work = new Work(setup.standing, { onChange: redraw, onProblem: complain });
const source = new SourcePane(setup, work, open);
const leaf = new LeafPane(setup, decide, openNext);
const target = new TargetPane(setup.target, decide, hurry);
const bench = new Workbench({
  done: setup.undoable.map((done) => ({ ...done, summary: labelOf("source", done.leaf), link: linkTo(done.leaf) })),
  undoing: ({ token }) => ({ url: "undo/", body: { decision: token } }),
  async onUndo(action, answer) {
    open(action.leaf);
    await answer;
    if (source.current === action.leaf) draw();
  },
});

const waiting = () => page.busy === "true";

/** Until a first leaf is open, an arrow or an empty filter has none to name. */
function open(position = source.next()) {
  visit += 1;
  page.busy = false;
  source.select(position);
  target.reset(work.leaves[position].targets[0] ?? work.leaves[position].suggestions[0]?.[0] ?? null);
  draw();
  document.querySelector(".leaf-pane").scrollIntoView();
  return work.hold(position);
}

/** A colleague may have reached the next leaf a moment earlier, which only asking for it shows. */
async function openNext() {
  const position = source.next();
  const held = open(position);
  const asked = visit;
  const { token } = seen;
  await held;
  const overtaken = position in work.taken || work.leaves[position].token !== token;
  if (overtaken && asked === visit && !waiting() && !target.inUse && source.next() !== position) openNext();
}

async function openNextAfter(answer) {
  const asked = ++visit;
  page.busy = true;
  await Promise.race([answer, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  if (asked === visit) openNext();
}

/** Someone who starts on the next leaf gets it now, rather than in the middle of a word. */
function hurry() {
  if (waiting()) openNext();
}

function draw() {
  seen = work.leaves[source.current];
  leaf.show(source.current, seen, work.taken[source.current]);
  bench.shown();
}

function redraw() {
  source.draw();
  const now = work.leaves[source.current];
  if (!now || waiting()) return;
  const ready = seen.state === "pending" && now.state !== "pending";
  if (ready && now.state !== "review" && !target.inUse) openNext();
  else if (now.token === seen.token ? ready : !target.inUse) draw();
  else leaf.showOutcome(now, work.taken[source.current]);
}

function complain(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: false });
}

function decide(position, deliberate = false) {
  if (waiting() || !bench.accepts({ deliberate })) return;
  const at = source.current;
  const codes = { source: setup.source[at][0], target: setup.target[position]?.[0] ?? null };
  const summary = `${labelOf("source", at)} → ${position === null ? setup.states.no_category : labelOf("target", position)}`;
  const body = { ...codes, seen: seen.token, leaf: at, position };
  openNextAfter(bench.act({ url: "decide/", body, summary, link: linkTo(at), leaf: at }));
  target.reset(null);
  work.overlay();
  source.draw();
}

/** Open the leaf that the address names, as the link in a refusal does. */
function openLinked() {
  const position = location.hash.match(/^#leaf-(\d+)$/)?.[1];
  if (!work.leaves[position]) return false;
  history.replaceState(null, "", location.pathname);
  open(Number(position));
  return true;
}

bindKeys({
  digit: (digit) => leaf.pick((digit + 9) % 10),
  Enter: () => waiting() || leaf.confirm(),
  ArrowDown: () => leaf.move(1),
  ArrowUp: () => leaf.move(-1),
  ArrowRight: () => open(source.beside(1)),
  ArrowLeft: () => open(source.beside(-1)),
  "/": () => target.focus(),
  m: () => leaf.toggleMore(),
  n: () => decide(null),
  s: openNext,
  u: () => bench.undo(),
  "Control+z": () => bench.undo(),
});
addEventListener("hashchange", openLinked);
keepLeases((leaving) => (leaving ? work.leave(source.current ?? null) : work.hold(source.current ?? null)));
if (!openLinked()) {
  source.draw();
  openNextAfter(work.hold(null));
}
