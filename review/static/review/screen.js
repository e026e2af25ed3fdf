// The reviewer screen: shows a card, and turns keys into actions.
import { bindKeys } from "../romulus/keys.js";
import { request } from "../romulus/requests.js";
import { Workbench } from "../romulus/workbench.js";
import { categoryPicker, flagDialog } from "./dialogs.js";
import { showStage } from "./frame.js";
import { SameTitle } from "./same_title.js";
import { Several } from "./several.js";

const stage = document.getElementById("stage");
const page = stage.dataset;

export class Screen {
  card = null;
  #undone = null;
  #several = new Several((codes) => this.card?.tick(codes));
  #sameTitle = new SameTitle(page.sameTitle, () => this.bench.note(page.unreachable));

  /** `source` supplies the cards. It hears `onAct(answer, reach)` and `onUndo(card, answer)`, with the promise of a receipt. */
  constructor(source) {
    this.source = source;
    this.bench = new Workbench({
      undoing: ({ card, token }) => ({ url: page.undo, body: { offer: card.id, undone: [token] } }),
      onUndo: ({ card }, answer) => {
        this.#undone = card;
        return source.onUndo(card, answer);
      },
    });
    stage.classList.toggle("with-details", localStorage.getItem("review-details") === "true");
    stage.addEventListener("click", (event) => {
      if (event.target.closest("[data-keep]")) this.#decide(this.card.kept);
      else if (this.card) this.#pickAt(this.card.indexOf(event.target));
    });
    this.#bind();
  }

  /** Show a card, or the closing panel when there is none. */
  show(card) {
    if (card && card === this.card) return;
    this.#sameTitle.close();
    this.card = card;
    this.bench.shown();
    card?.reset();
    stage.replaceChildren(...(card ? [card.element] : []));
    showStage(Boolean(card));
    if (card) stage.scrollIntoView();
    document.getElementById("announcer").textContent = card?.title ?? "";
    for (const button of document.querySelectorAll(".actions :is([data-key='/'], [data-key=a], [data-key=n], [data-key=s], [data-key=f])")) {
      button.disabled = !card || (card.locked && button.dataset.key !== "f");
    }
    if (card?.kept?.length > 1) this.#several.open(card.kept);
    else this.#several.close();
  }

  #bind() {
    const reading = (action) => (digit) => this.card && !this.bench.blocked && action(digit);
    const deciding = (action) => reading((digit) => this.card.locked || action(digit));
    // A dialog opens at any time, or the words typed next would be taken for shortcuts. During an undo, it is about
    // an offer that may not come back.
    let about;
    const open = (dialog, path) => {
      about = this.bench.blocked ? this.#undone : this.card;
      dialog.open(path);
    };
    const ready = reading(() => !about || about.id === this.card.id);
    const picker = categoryPicker(page, (category) => ready() && !this.card.locked && this.#pick(category, true));
    const flag = flagDialog(ready, (comment) => this.#act(page.flag, { comment }, null, true));
    bindKeys({
      digit: deciding((digit) => this.#pickAt((digit + 9) % 10)),
      Enter: deciding(() => this.#confirm()),
      "/": () => open(picker),
      j: deciding(() => {
        const category = this.card.suggestions[Math.max(0, this.card.active)];
        if (category?.job) open(picker, [category]);
      }),
      a: deciding(() => (this.#several.isOpen ? this.#several.close() : this.#several.open([]))),
      p: () => this.#several.rotate(),
      t: deciding(() => this.#sameTitle.toggle(this.card)),
      r: deciding(() => this.#sameTitle.toggleKeeping(this.card)),
      Escape: () => (this.#several.isOpen ? this.#several : this.#sameTitle).close(),
      n: deciding(() => this.#decide([])),
      s: reading(() => document.querySelector("[data-key=s]") && this.#act(page.skip, {})),
      f: () => open(flag),
      u: () => this.bench.undo(),
      "Control+z": () => this.bench.undo(),
      d: () => localStorage.setItem("review-details", stage.classList.toggle("with-details")),
      m: reading(() => this.#more(this.card)),
      ArrowDown: reading(() => this.card.move(1)),
      ArrowUp: reading(() => this.card.move(-1)),
      PageDown: reading(() => this.card.scroll(1)),
      PageUp: reading(() => this.card.scroll(-1)),
    });
  }

  #confirm() {
    const { card } = this;
    if (!this.#several.isOpen) {
      if (card.kept && !card.changing) this.#decide(card.kept);
      else if (card.active < 0) this.bench.note(page.unselected);
      else this.#pickAt(card.active);
    } else if (this.#several.chosen.length) this.#decide(this.#several.chosen);
  }

  #pickAt(index) {
    const category = this.card.suggestions[index];
    if (category && !this.card.locked) this.#pick(category);
    // In the tray, Enter must confirm rather than press this suggestion again.
    if (category && this.#several.isOpen) document.activeElement.blur();
  }

  #pick(category, deliberate = false) {
    if (this.#several.isOpen) this.#several.toggle(category);
    else this.#decide([category], deliberate);
  }

  #decide(categories, deliberate = false) {
    if (this.#sameTitle.loading) return this.bench.note(page.counting);
    const { text_hash, replaces, revises } = this.card;
    const jobs = categories.map(({ job }) => job).filter(Boolean);
    const named = ({ code, label, job, jobLabel }) => `${code} ${label}${jobLabel ? ` › ${job} ${jobLabel}` : ""}`;
    const body = { codes: categories.map(({ code }) => code), jobs, text_hash, replaces, revises, seconds: this.bench.seconds };
    body.reach = this.#sameTitle.reach;
    this.#act(page.decide, body, categories.map(named).join(" + ") || page.none, deliberate);
  }

  #act(url, body, answer, deliberate = false) {
    if (!this.bench.accepts({ deliberate })) return;
    const { card } = this;
    const summary = [card.title.slice(0, 70), answer].filter(Boolean).join(" → ");
    const link = page.offer.replace("/0/", `/${card.id}/`);
    this.source.onAct(this.bench.act({ url, body: { offer: card.id, ...body }, summary, link, card }), body.reach);
  }

  async #more(card) {
    const query = new URLSearchParams([["offer", card.id], ...card.suggestions.map(({ code }) => ["shown", code])]);
    const longer = await request(`${page.more}?${query}`).catch(() => this.bench.note(page.unreachable));
    if (!longer) return;
    card.extend(longer);
    this.card?.tick(this.#several.chosen.map(({ code }) => code));
  }
}
