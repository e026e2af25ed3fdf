// The reviewer screen: shows a card, and turns keys into actions that go through the outbox.
import { bindKeys, doublePressGate } from "../romulus/keys.js";
import { Outbox, request } from "../romulus/outbox.js";
import { categoryPicker, flagDialog } from "./dialogs.js";
import { Several } from "./several.js";
import { addNote, allowUndo, say, sayUndone, showRefusal } from "./workbench.js";

const stage = document.getElementById("stage");
const page = stage.dataset;

export class Screen {
  card = null;
  #done = [];
  #gate = doublePressGate();
  #shownAt = 0;
  #several = new Several((codes) => this.card?.tick(codes));

  /** `source` supplies the cards. It hears `onAct()`, `onUndo(card)`, `onSaved(answer)` and `onRefused()`. */
  constructor(source) {
    this.source = source;
    this.outbox = new Outbox("review", {
      onSaved: (body, answer) => {
        if (answer.note && body.token === this.#done.at(-1)?.token) addNote(answer.note);
        source.onSaved(answer);
      },
      onRefused: (body, message) => this.#refused(body, message),
    });
    stage.classList.toggle("with-details", localStorage.getItem("review-details") === "true");
    stage.addEventListener("click", (event) => this.card && this.#pickAt(this.card.indexOf(event.target)));
    this.#bind();
  }

  /** Show a card, or the closing panel when there is none. */
  show(card) {
    if (card && card === this.card) return;
    this.card = card;
    this.#shownAt = performance.now();
    stage.replaceChildren(...(card ? [card.element] : []));
    stage.hidden = !card;
    document.getElementById("end").hidden = Boolean(card);
    document.getElementById("announcer").textContent = card?.title ?? "";
    for (const button of document.querySelectorAll(".actions :is([data-key='/'], [data-key=a], [data-key=n], [data-key=s], [data-key=f])")) {
      button.disabled = !card || (card.locked && button.dataset.key !== "f");
    }
    if (card?.standing.length > 1 && !card.locked) this.#several.open(card.standing);
    else this.#several.close();
  }

  #bind() {
    const picker = categoryPicker(page, (category) => this.#pick(category, true));
    const flag = flagDialog((comment) => this.#act(page.flag, { comment }, page.flagged, true));
    const reading = (action) => (digit) => this.card && action(digit);
    const deciding = (action) => reading((digit) => this.card.locked || action(digit));
    bindKeys({
      digit: deciding((digit) => this.#pickAt((digit + 9) % 10)),
      Enter: deciding(() => this.#confirm()),
      "/": deciding(() => picker.open()),
      a: deciding(() => (this.#several.isOpen ? this.#several.close() : this.#several.open([]))),
      p: () => this.#several.rotate(),
      Escape: () => this.#several.close(),
      n: deciding(() => this.#decide([])),
      s: reading(() => document.querySelector("[data-key=s]") && this.#act(page.skip, {}, page.skipped)),
      f: reading(() => flag.open()),
      u: () => this.#undo(),
      "Control+z": () => this.#undo(),
      d: () => localStorage.setItem("review-details", stage.classList.toggle("with-details")),
      m: reading(() => this.#more(this.card)),
      ArrowDown: reading(() => this.card.move(1)),
      ArrowUp: reading(() => this.card.move(-1)),
      PageDown: reading(() => this.card.scroll(1)),
      PageUp: reading(() => this.card.scroll(-1)),
    });
  }

  #confirm() {
    if (!this.#several.isOpen) this.#pickAt(this.card.active);
    else if (this.#several.chosen.length) this.#decide(this.#several.chosen);
  }

  #pickAt(index) {
    const category = this.card.suggestions[index];
    if (category && !this.card.locked) this.#pick(category);
    // In the tray, Enter must confirm rather than press this suggestion again.
    if (category && this.#several.isOpen) document.activeElement.blur();
  }

  #pick(category, fromDialog = false) {
    if (this.#several.isOpen) this.#several.toggle(category);
    else this.#decide([category], fromDialog);
  }

  #decide(categories, fromDialog = false) {
    const { text_hash, replaces } = this.card;
    const seconds = Math.round(performance.now() - this.#shownAt) / 1000;
    const said = categories.map(({ code, label }) => `${code} ${label}`).join(" + ") || page.none;
    this.#act(page.decide, { codes: categories.map(({ code }) => code), text_hash, replaces, seconds }, said, fromDialog);
  }

  #act(url, body, said, fromDialog = false) {
    if (!this.#gate() && !fromDialog) return;
    const { card } = this;
    const summary = `${card.title.slice(0, 70)} → ${said}`;
    this.#done.push({ card, summary, token: this.outbox.send(url, { offer: card.id, ...body }) });
    allowUndo(true);
    say(summary);
    this.source.onAct();
  }

  #undo() {
    const last = this.#done.pop();
    if (!last) return;
    this.outbox.send(page.undo, { offer: last.card.id, undone: [last.token] });
    allowUndo(this.#done.length);
    sayUndone(last.summary);
    this.source.onUndo(last.card);
  }

  #refused(body, message) {
    const index = this.#done.findIndex(({ token }) => token === body.token);
    const what = index < 0 ? body.codes?.join(" + ") : this.#done.splice(index, 1)[0].summary;
    showRefusal([what, message].filter(Boolean).join(". "), body.offer);
    allowUndo(this.#done.length);
    say("");
    this.source.onRefused();
  }

  async #more(card) {
    const query = new URLSearchParams([["offer", card.id], ...card.suggestions.map(({ code }) => ["shown", code])]);
    const longer = await request(`${page.more}?${query}`).catch(() => say(page.unreachable));
    if (!longer) return;
    card.extend(longer);
    this.card?.tick(this.#several.chosen.map(({ code }) => code));
  }
}
