// The source pane: every leaf with its state and its match, and the order in which they come up.

import { releaseKeys } from "../romulus/keys.js";
import { byId, fill, showState } from "./rows.js";
import { Tree } from "./tree.js";

export class SourcePane {
  #filter = byId("filter");
  #drawn = [];

  constructor(setup, work, onPick) {
    Object.assign(this, { setup, work });
    this.tree = new Tree(byId("source"), setup.source, { open: true, onPick });
    this.order = this.tree.nodes.filter((node) => !node.children).map((node) => node.position);
    releaseKeys(this.#filter);
    this.#filter.addEventListener("change", () => onPick(this.order.find((leaf) => this.#shows(leaf)) ?? this.current));
    this.tree.list.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      event.stopPropagation();
      onPick(this.beside(step));
    });
  }

  #shows(leaf) {
    return !this.#filter.value || this.work.leaves[leaf].state === this.#filter.value;
  }

  select(leaf) {
    this.current = leaf;
    this.draw();
    this.tree.reveal(leaf);
  }

  draw() {
    const { leaves } = this.work;
    leaves.forEach(({ state, targets }, leaf) => {
      if (this.#drawn[leaf] === `${state} ${targets}`) return;
      this.#drawn[leaf] = `${state} ${targets}`;
      const { row } = this.tree.leaves[leaf];
      const note = targets.map((target) => this.setup.target[target][1]).join(" + ");
      fill(row, { note: note && `→ ${note}` }).title = note;
      showState(row.querySelector(".badge"), state, this.setup.states);
    });
    const count = (state) => leaves.filter((leaf) => !state || leaf.state === state).length;
    for (const option of this.#filter.options) option.textContent = `${option.dataset.label} (${count(option.value)})`;
    const left = count("review") + count("pending") + count("saving");
    byId("progress").value = leaves.length - left;
    byId("finished").hidden = left > 0;
    this.tree.draw((leaf) => leaf === this.current || this.#shows(leaf));
  }

  /** The leaf shown just before or after the current one. */
  beside(step) {
    const shown = this.order.filter((leaf) => leaf === this.current || this.#shows(leaf));
    return shown[shown.indexOf(this.current) + step] ?? this.current;
  }

  /** The next leaf to review, or the next of those that the filter shows, going round to the top and past colleagues. */
  next() {
    const after = this.order.indexOf(this.current) + 1;
    const wanted = this.#filter.value || "review";
    const round = [...this.order.slice(after), ...this.order.slice(0, after)];
    const first = round.find((leaf) => this.work.leaves[leaf].state === wanted) ?? this.order[0];
    return round.find((leaf) => this.work.leaves[leaf].state === wanted && !(leaf in this.work.taken)) ?? this.current ?? first;
  }
}
