// The current leaf and its suggestions. They are drawn once, so that no digit changes meaning under the fingers.

import { request } from "../romulus/outbox.js";
import { byId, fill, rowFrom, showState } from "./rows.js";

const AT_FIRST = 5;
const WORDS = [[0.9, "sure"], [0.7, "likely"], [0.4, "unsure"], [0, "doubtful"]];
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

export class LeafPane {
  #list = byId("suggestions");
  #targets = [];
  #active = 0;
  #more = false;

  constructor(setup, onPick) {
    Object.assign(this, { setup, onPick });
  }

  show(leaf, outcome) {
    const [code, label, ancestors] = this.setup.source[leaf];
    byId("leaf-path").textContent = [...ancestors, code].join(" › ");
    byId("leaf-label").textContent = label;
    const word = byId("matching").dataset[WORDS.find(([floor]) => outcome.correctness >= floor)[1]];
    // An estimate is never a certainty, however it rounds.
    byId("leaf-correctness").textContent = `${word} · ${percent.format(Math.min(outcome.correctness, 0.99))}`;
    byId("leaf-correctness").hidden = !outcome.suggestions.length;
    this.#targets = outcome.suggestions.map(([target]) => target);
    const rows = outcome.suggestions.map((suggestion, rank) => this.#row(...suggestion, rank));
    this.#list.replaceChildren(...rows);
    this.#active = Math.max(0, this.#targets.indexOf(outcome.target));
    this.#more = this.#active >= AT_FIRST;
    this.#arrange();
    this.showOutcome(outcome);
    if (rows.length) this.#explain(leaf, rows, this.#targets);
  }

  showOutcome({ state, target }) {
    showState(byId("leaf-state"), state, this.setup.states);
    byId("preparing").hidden = state !== "pending";
    byId("unrecognised").hidden = state !== "review" || this.#targets.length > 0;
    byId("chosen").hidden = state !== "validated";
    byId("chosen").lastElementChild.textContent = this.setup.target[target]?.slice(0, 2).join(" ") ?? "";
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
    this.#active = Math.max(0, Math.min(this.#active, this.#shown - 1));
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

  pick(rank = this.#active) {
    if (rank < this.#shown) this.onPick(this.#targets[rank]);
  }
}
