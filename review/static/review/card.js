// One offer on the screen: which suggestion Enter would pick, and which are chosen.

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

export class Card {
  constructor({ html, ...identity }) {
    Object.assign(this, identity, { element: parse(html) });
    this.title = this.element.querySelector("h2").textContent;
    this.locked = "locked" in this.element.dataset;
    this.reset();
    this.element.addEventListener("focusin", (event) => this.select(this.indexOf(event.target)));
    // A mouse that happens to rest on a suggestion must not change what Enter does.
    this.element.addEventListener("pointermove", (event) => this.#explain(this.indexOf(event.target)));
  }

  reset() {
    this.active = this.suggestions.findIndex(({ code }) => code === this.element.dataset.selected);
    this.#draw();
  }

  get #buttons() {
    return [...this.element.querySelectorAll(".suggestions button")];
  }

  /** [{code, label}], in the order of their digits. */
  get suggestions() {
    return this.#buttons.map((button) => button.dataset);
  }

  /** The categories of the answer that is being reopened: none if none fits, and null if there is no such answer. */
  get kept() {
    const keep = this.element.querySelector("[data-keep]");
    return keep && [...keep.querySelectorAll("[data-code]")].map((category) => category.dataset);
  }

  /** Whether the person has moved off the suggestion that was selected at first. */
  get changing() {
    return this.active >= 0 && this.suggestions[this.active].code !== this.element.dataset.selected;
  }

  indexOf(target) {
    return this.#buttons.indexOf(target.closest("button"));
  }

  select(index) {
    if (!this.suggestions[index]) return;
    this.active = index;
    this.#draw();
  }

  #draw() {
    this.#buttons.forEach((button, index) => button.setAttribute("aria-current", index === this.active));
    this.element.classList.toggle("changing", this.changing);
    this.#explain(Math.max(0, this.active));
  }

  #explain(index) {
    const code = this.suggestions[index]?.code;
    if (!code) return;
    for (const part of this.element.querySelectorAll(".details > *")) part.hidden = part.dataset.code !== code;
    for (const mark of this.element.querySelectorAll("mark")) mark.classList.toggle("on", mark.dataset.codes.includes(code));
  }

  move(step) {
    const hadFocus = this.#buttons.includes(document.activeElement);
    this.select(this.active + step);
    this.#buttons[this.active]?.scrollIntoView({ block: "nearest" });
    if (hadFocus) this.#buttons[this.active]?.focus();
  }

  scroll(pages) {
    const text = this.element.querySelector(".offer-text");
    text.scrollBy({ top: pages * text.clientHeight * 0.8 });
  }

  tick(codes) {
    for (const button of this.#buttons) button.classList.toggle("chosen", codes.includes(button.dataset.code));
  }

  /** Take the suggestions and highlights of a longer card for the same offer. Lines already shown keep their job and badges. */
  extend({ html }) {
    const shown = new Map(this.#buttons.map((button) => [button.dataset.code, button]));
    for (const part of parse(html).querySelectorAll("[data-part]")) {
      this.element.querySelector(`[data-part=${part.dataset.part}]`).replaceWith(part);
    }
    for (const button of this.#buttons) button.replaceWith(shown.get(button.dataset.code) ?? button);
    this.element.classList.add("extended");
    this.#draw();
  }
}
