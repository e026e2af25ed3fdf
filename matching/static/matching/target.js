// The target pane: its tree, searched as one types or browsed with the arrows.

import { request } from "../romulus/requests.js";
import { byId, fill } from "./rows.js";
import { Tree } from "./tree.js";

export class TargetPane {
  #input = byId("search");
  #loading = Promise.resolve();

  /** `onPick(position, typed)` hears a choice, and `onEnter()` that the person is about to search. */
  constructor(items, onPick, onEnter) {
    Object.assign(this, { items, onEnter });
    const pick = (position) => onPick(position, this.#input.value !== "");
    this.tree = new Tree(byId("target"), items, { open: false, controller: this.#input, onPick: pick });
    this.#input.addEventListener("focus", () => this.focus());
    this.#input.addEventListener("input", () => this.#search());
    for (const element of [this.#input, this.tree.list]) element.addEventListener("keydown", (event) => this.#press(event));
    // The first search builds the server's index, which had better not be while someone waits.
    request("search/?q=de").catch(() => {});
  }

  get inUse() {
    return this.#input.value !== "" || document.activeElement === this.#input;
  }

  focus() {
    this.onEnter();
    this.#input.focus();
    this.#input.select();
  }

  /** Leave the search, so that digits pick again, and show where a target sits in the tree. */
  reset(position) {
    this.#input.value = "";
    this.#input.blur();
    this.tree.list.blur();
    this.#search();
    if (position === null) return;
    for (const node of this.tree.nodes) node.open = false;
    this.tree.reveal(position);
  }

  #search() {
    const query = this.#input.value.trim();
    if (!query) {
      this.#loading = Promise.resolve();
      return this.#draw(null);
    }
    const loading = request(`search/?q=${encodeURIComponent(query)}`)
      .catch(() => ({ found: [], failed: true }))
      .then((answer) => this.#loading === loading && this.#draw(answer));
    this.#loading = loading;
  }

  #draw(answer) {
    byId("no-result").hidden = !answer || answer.failed || answer.found.length > 0;
    byId("search-failed").hidden = !answer?.failed;
    for (const row of this.noted ?? []) fill(row, { note: "" });
    this.noted = answer?.found.map((at) => fill(this.tree.leaves[at].row, { note: answer.titles[at] || (this.items[at][2].at(-1) ?? "") }));
    if (!answer) return this.tree.draw();
    this.tree.drawFlat(answer.found);
    this.tree.activate(this.tree.leaves[answer.found[0]]);
  }

  /** A quick typist presses Enter before the results for the last letter are in. Typing on takes that Enter back. */
  async #chooseOnceLoaded() {
    const loading = this.#loading;
    await loading;
    if (loading === this.#loading) this.tree.choose();
  }

  #press(event) {
    const { tree } = this;
    const browsing = this.#input.value === "" && tree.active;
    const branch = tree.active?.open && tree.active.children ? tree.active : tree.active?.parent;
    const action = {
      ArrowDown: () => tree.move(1),
      ArrowUp: () => tree.move(-1),
      ArrowRight: browsing && (() => tree.active.children && tree.fold(tree.active, true)),
      ArrowLeft: browsing && (() => branch.row && tree.fold(branch, false)),
      Enter: () => event.repeat || this.#chooseOnceLoaded(),
      Escape: () => this.reset(null),
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}
