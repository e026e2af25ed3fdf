// One offer on the screen: which suggestion is highlighted, and which are chosen.

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

export class Card {
  active = 0;

  constructor({ html, ...identity }) {
    Object.assign(this, identity, { element: parse(html) });
    this.title = this.element.querySelector("h2").textContent;
    this.locked = "locked" in this.element.dataset;
    this.highlight(0);
    this.element.addEventListener("focusin", (event) => this.highlight(this.indexOf(event.target)));
    this.element.addEventListener("pointermove", (event) => this.highlight(this.indexOf(event.target)));
  }

  get #buttons() {
    return [...this.element.querySelectorAll(".suggestions button")];
  }

  /** [{code, label}], in the order of their digits. */
  get suggestions() {
    return this.#buttons.map((button) => button.dataset);
  }

  /** The categories of the decision that is being reopened, if any. */
  get standing() {
    const codes = this.element.dataset.standing.split(" ");
    return codes.flatMap((code) => this.suggestions.filter((suggestion) => suggestion.code === code));
  }

  indexOf(target) {
    return this.#buttons.indexOf(target.closest("button"));
  }

  highlight(index) {
    const code = this.suggestions[index]?.code;
    if (!code) return;
    this.active = index;
    for (const button of this.#buttons) button.setAttribute("aria-current", button.dataset.code === code);
    for (const part of this.element.querySelectorAll(".details > *")) part.hidden = part.dataset.code !== code;
    for (const mark of this.element.querySelectorAll("mark")) mark.classList.toggle("on", mark.dataset.codes.includes(code));
  }

  move(step) {
    const hadFocus = this.#buttons.includes(document.activeElement);
    this.highlight(this.active + step);
    this.#buttons[this.active]?.scrollIntoView({ block: "nearest" });
    if (hadFocus) this.#buttons[this.active].focus();
  }

  scroll(pages) {
    const text = this.element.querySelector(".offer-text");
    text.scrollBy({ top: pages * text.clientHeight * 0.8 });
  }

  tick(codes) {
    for (const button of this.#buttons) button.classList.toggle("chosen", codes.includes(button.dataset.code));
  }

  /** Take the suggestions and highlights of a longer card for the same offer. */
  extend({ html }) {
    for (const part of parse(html).querySelectorAll("[data-part]")) {
      this.element.querySelector(`[data-part=${part.dataset.part}]`).replaceWith(part);
    }
    this.element.classList.add("extended");
    this.highlight(this.active);
  }
}
