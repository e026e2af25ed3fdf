// Where each leaf stands: what the server last said, with the decisions still on their way laid over it.

import { Outbox, request } from "../romulus/outbox.js";

const POLL_MS = 1000;

export class Work {
  #standing;

  /** `onChange()` follows every change, `onAnswer()` every reply to a save, and `onProblem(message)` a refusal. */
  constructor(id, setup, { onChange, onAnswer, onProblem }) {
    Object.assign(this, { setup, onChange, onProblem, undoable: setup.undoable });
    this.#standing = setup.standing;
    this.outbox = new Outbox(`matching-${id}`, {
      onSaved: (_body, standing) => {
        this.#receive(standing);
        onAnswer();
      },
      onRefused: (body, message) => {
        this.undoable = this.undoable.filter(({ token }) => token !== body.token);
        this.#receive(this.#standing);
        onAnswer();
        onProblem(message);
      },
    });
    this.#overlay();
    this.#watch();
  }

  decide(leaf, target) {
    const codes = { source: this.setup.source[leaf][0], target: this.setup.target[target]?.[0] ?? null };
    const token = this.outbox.send("decide/", { ...codes, leaf, position: target });
    this.undoable.push({ token, leaf });
    this.#receive(this.#standing);
  }

  /** Take back the last decision; returns its leaf, if there was one. */
  undo() {
    const last = this.undoable.pop();
    if (!last) return undefined;
    this.outbox.send("undo/", { decision: last.token });
    this.#receive(this.#standing);
    return last.leaf;
  }

  #receive(standing) {
    if (standing.revision >= this.#standing.revision) this.#standing = standing;
    this.#overlay();
    this.onChange();
  }

  #overlay() {
    this.leaves = this.#standing.leaves.map(([state, target, correctness, suggestions]) => ({ state, target, correctness, suggestions }));
    const undone = new Set(this.outbox.pending.map((body) => body.decision));
    for (const { token, leaf, position } of this.outbox.pending) {
      if (!this.leaves[leaf] || undone.has(token)) continue;
      Object.assign(this.leaves[leaf], { state: position === null ? "no_category" : "validated", target: position });
    }
  }

  /** Follow the background work that brings in the other matchings' cases. */
  async #watch() {
    while (this.#standing.surveying) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      this.#receive(await request("standing/").catch(() => this.#standing));
    }
    if (this.#standing.error) this.onProblem(this.#standing.error);
  }
}
