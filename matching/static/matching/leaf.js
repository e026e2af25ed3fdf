// The current leaf and its suggestions. They are drawn once, so that no digit changes meaning under the fingers.

import { request } from "../romulus/requests.js";
import { byId, fill, rowFrom, showState } from "./rows.js";

const AT_FIRST = 5;
const WORDS = [[0.9, "sure"], [0.7, "likely"], [0.4, "unsure"], [0, "doubtful"]];
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

export class LeafPane {
  #list = byId("suggestions");
  #targets = [];
  #active = 0;
  #more = false;
  #decided = false;

  /** `onKeep()` hears Enter on a leaf that a person has decided, while no suggestion is selected. */
  constructor(setup, onPick, onKeep) {
    Object.assign(this, { setup, onPick, onKeep });
  }

  show(leaf, outcome, colleague) {
    const [code, label, ancestors] = this.setup.source[leaf];
    byId("leaf-path").textContent = [...ancestors, code].join(" › ");
    byId("leaf-label").textContent = label;
    const word = byId("matching").dataset[WORDS.find(([floor]) => outcome.correctness >= floor)[1]];
    // An estimate is never a certainty, however it rounds.
    byId("leaf-correctness").textContent = `${word} · ${percent.format(Math.min(outcome.correctness, 0.99))}`;
    this.#targets = outcome.suggestions.map(([target]) => target);
    const rows = outcome.suggestions.map((suggestion, rank) => this.#row(...suggestion, rank));
    this.#list.replaceChildren(...rows);
    this.#decided = Boolean(outcome.token);
    this.#active = this.#decided ? -1 : 0;
    this.#more = false;
    this.#arrange();
    this.showOutcome(outcome, colleague);
    if (rows.length) this.#explain(leaf, rows, this.#targets);
  }

  showOutcome({ state, targets, token, by }, colleague) {
    showState(byId("leaf-state"), state, this.setup.states);
    // Ĉ is about the first suggestion, and would be read as a verdict on a person's choice.
    byId("leaf-correctness").hidden = Boolean(token) || !this.#targets.length;
    byId("preparing").hidden = state !== "pending";
    byId("unrecognised").hidden = state !== "review" || this.#targets.length > 0;
    fill(byId("taken"), { name: colleague ?? "" }).hidden = !colleague;
    const chosen = fill(byId("chosen"), { by: by ?? "" });
    const lines = targets.map((target) => rowFrom("chosen-row", { code: this.setup.target[target][0], label: this.setup.target[target][1] }));
    chosen.querySelector("ul").replaceChildren(...lines);
    chosen.querySelector("[data-matched]").hidden = !lines.length;
    chosen.querySelector("[data-none]").hidden = lines.length > 0;
    chosen.classList.toggle("good", state !== "saving");
    chosen.hidden = !token;
  }

  #row(target, value, rank) {
    const [code, label, ancestors] = this.setup.target[target];
    const parts = { digit: (rank + 1) % 10, code, label, parent: ancestors.at(-1) ?? "" };
    const row = rowFrom("suggestion-row", parts);
    row.querySelector("meter").value = value;
    row.firstElementChild.addEventListener("click", () => this.onPick(target));
    return row;
  }

  async #explain(leaf, rows, targets) {
    // The suggestions are usable without their cases, and a failure to save has a banner of its own.
    const cases = await request(`precedents/${leaf}/`).catch(() => ({}));
    rows.forEach((row, rank) => {
      const found = cases[targets[rank]];
      if (!found) return;
      const line = row.querySelector("[data-case]");
      const precedent = `${found.source} → ${found.target}`;
      fill(row, { precedent });
      line.title = `${precedent}\n${found.mapping}`;
      line.hidden = false;
    });
  }

  get #shown() {
    return this.#more ? this.#targets.length : Math.min(AT_FIRST, this.#targets.length);
  }

  #arrange() {
    this.#active = Math.max(this.#decided ? -1 : 0, Math.min(this.#active, this.#shown - 1));
    [...this.#list.children].forEach((row, rank) => {
      row.hidden = rank >= this.#shown;
      row.ariaCurrent = rank === this.#active ? "true" : null;
    });
    this.#list.children[this.#active]?.scrollIntoView({ block: "nearest" });
    Object.assign(document.querySelector("[data-key=m]"), { ariaExpanded: this.#more, hidden: this.#targets.length <= AT_FIRST });
  }

  move(step) {
    this.#active += step;
    this.#more ||= this.#active >= AT_FIRST;
    this.#arrange();
  }

  toggleMore() {
    this.#more = !this.#more;
    this.#arrange();
  }

  confirm() {
    if (this.#active < 0) this.onKeep();
    else this.pick(this.#active);
  }

  pick(rank) {
    if (rank < this.#shown) this.onPick(this.#targets[rank]);
  }
}
