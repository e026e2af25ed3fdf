// Where each leaf stands and who is on it: what the server last said, and the decisions still on their way.

import { outbox } from "../romulus/outbox.js";
import { Refusal, request } from "../romulus/requests.js";

const POLL_MS = 1000;
const isHere = ({ url }) => url.startsWith(location.pathname);

export class Work {
  /** By position: {state, correctness, suggestions, targets}, and the `token` and author (`by`) of any decision. */
  leaves;
  /** Who is on each leaf that another tab shows. */
  taken = {};
  #standing;
  #holding = Promise.resolve();
  #gone = false;

  /** `onChange()` follows every change, and `onProblem(message)` one that stops the work. */
  constructor(standing, { onChange, onProblem }) {
    Object.assign(this, { onChange, onProblem });
    this.#standing = standing;
    outbox.onAnswer((entry, receipt) => {
      if (!isHere(entry)) return;
      this.#receive(receipt ?? this.#standing);
      if (!receipt) this.#refresh();
    });
    this.overlay();
    this.#watch();
  }

  /** Lease a leaf, or none, and learn what colleagues have done. In turn, so that the last one asked for is held. */
  hold(leaf) {
    this.#holding = this.#holding.then(async () => {
      const answer = await this.#ask("hold/", { leaf });
      if (!answer) return;
      this.taken = answer.taken;
      if (answer.revision > this.#standing.revision && !outbox.pending.some(isHere)) await this.#refresh();
      else this.onChange();
    });
    return this.#holding;
  }

  leave(leaf) {
    request("hold/", { leaf, leaving: true }, { keepalive: true }).catch(() => {});
  }

  /** A decision that has no receipt yet is "saving", whatever it says. */
  overlay() {
    const { leaves, decided } = this.#standing;
    this.leaves = leaves.map(([state, target, correctness, suggestions], leaf) => {
      const [token = null, targets = state === "auto" ? [target] : [], by] = decided[leaf] ?? [];
      return { state, correctness, suggestions, targets, token, by };
    });
    for (const { token, leaf, position } of outbox.pending.filter(isHere).map(({ body }) => body)) {
      if (this.leaves[leaf]) Object.assign(this.leaves[leaf], { state: "saving", targets: position === null ? [] : [position], token, by: null });
    }
  }

  #receive(standing) {
    if (standing !== this.#standing && standing.revision >= this.#standing.revision) {
      this.#standing = standing;
      this.taken = standing.taken;
    }
    this.overlay();
    this.onChange();
  }

  async #refresh() {
    this.#receive((await this.#ask("standing/")) ?? this.#standing);
  }

  /** A failure here loses nothing, and one to save has a banner of its own. */
  #ask(url, body) {
    return request(url, body).catch((error) => {
      if (!(error instanceof Refusal)) return;
      this.#gone = true;
      this.onProblem(error.message);
    });
  }

  /** Follow the background work that brings in the other matchings' cases. */
  async #watch() {
    while (this.#standing.preparing && !this.#gone) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      await this.#refresh();
    }
    if (this.#standing.error) this.onProblem(this.#standing.error);
  }
}
