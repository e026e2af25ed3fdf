// How the queue, the bulk view and matching all act, undo and report: the status line says only what the server did.

import { outbox } from "./outbox.js";

const READING_MS = 500;
const RENEW_MS = 30_000;
const IDLE_MS = 5 * 60_000;
const line = document.getElementById("last");
const [result, subject, note] = line.children;

export class Workbench {
  #done;
  #latest = null;
  #shownAt = Infinity;

  /**
   * `undoing(action)` gives the {url, body} that takes an action back, and `onUndo(action, promise of a receipt)` hears
   * that it is on its way. `done` lists the actions of earlier visits that can still be undone.
   */
  constructor({ undoing, onUndo, done = [], readingMs = READING_MS }) {
    Object.assign(this, { undoing, onUndo, readingMs });
    this.#done = done;
    this.#draw();
  }

  /** Call it whenever what a key would decide has changed. */
  shown() {
    this.#shownAt = performance.now();
  }

  get seconds() {
    return Math.round(performance.now() - this.#shownAt) / 1000;
  }

  /** Until the server answers an undo, nobody knows which item belongs on the screen. */
  get blocked() {
    return outbox.pending.some(({ undoes, settle }) => undoes && settle);
  }

  /** Whether a key may decide now. One that comes before the item could be read was meant for the previous one. */
  accepts({ deliberate = false } = {}) {
    if (this.blocked) return false;
    if (deliberate || performance.now() - this.#shownAt >= this.readingMs) return true;
    this.note(line.dataset.tooQuick);
    return false;
  }

  /** Send {url, body, summary, link}; the rest of `action` is for its undo. Resolves to a receipt, or null if refused. */
  async act(action) {
    const { token, receipt } = outbox.send(action);
    const done = { ...action, token };
    this.#done.push(done);
    if (!(await this.#follow(receipt, action.summary, line.dataset.saving, line.dataset.notRecorded))) {
      this.#done = this.#done.filter((other) => other !== done);
      this.#draw();
    }
    return receipt;
  }

  undo() {
    const action = this.#done.pop();
    if (!action) return this.note(line.dataset.nothingToUndo);
    const { summary, link, token } = action;
    const { receipt } = outbox.send({ ...this.undoing(action), summary, link, undoes: token });
    return this.onUndo(action, this.#follow(receipt, summary, line.dataset.undoing, line.dataset.notUndone));
  }

  note(text) {
    note.textContent = text;
  }

  async #follow(promise, summary, meanwhile, refused) {
    this.#latest = promise;
    this.#say(meanwhile, summary);
    const receipt = await promise;
    if (this.#latest === promise) this.#say(receipt?.result ?? refused, summary, receipt?.note);
    this.#draw();
    return receipt;
  }

  #say(what, summary, more = "") {
    result.textContent = what;
    subject.textContent = summary;
    this.note(more === what ? "" : more);
    this.#draw();
  }

  #draw() {
    document.querySelector("[data-key=u]").disabled = !this.#done.length;
    document.body.classList.toggle("undoing", this.blocked);
  }
}

/** Call `renew(leaving)` while someone is at the screen, as soon as they come back to it, and when the page goes. */
export function keepLeases(renew) {
  let activeAt = Date.now();
  const present = () => Date.now() - activeAt < IDLE_MS;
  for (const event of ["keydown", "pointermove", "pointerdown"]) {
    addEventListener(event, () => {
      if (!present()) renew(false);
      activeAt = Date.now();
    });
  }
  setInterval(() => present() && renew(false), RENEW_MS);
  addEventListener("pagehide", () => renew(true));
}
