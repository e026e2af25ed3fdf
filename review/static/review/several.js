// The tray in which up to three categories are gathered. The first is the primary one.

const MOST = 3;
const tray = document.getElementById("several");

export class Several {
  chosen = [];

  constructor(onChange) {
    this.onChange = onChange;
  }

  get isOpen() {
    return !tray.hidden;
  }

  open(chosen) {
    this.#set(chosen, true);
  }

  close() {
    this.#set([], false);
  }

  toggle(category) {
    const others = this.chosen.filter(({ code }) => code !== category.code);
    const otherJob = this.chosen.findIndex(({ code, job }) => code === category.code && job !== category.job);
    if (otherJob >= 0) this.open(this.chosen.with(otherJob, category));
    else if (others.length === MOST) tray.querySelector("[data-full]").hidden = false;
    else this.open(others.length < this.chosen.length ? others : [...others, category]);
  }

  rotate() {
    if (this.isOpen) this.open([...this.chosen.slice(1), ...this.chosen.slice(0, 1)]);
  }

  #set(chosen, open) {
    this.chosen = chosen;
    tray.hidden = !open;
    tray.querySelector("[data-full]").hidden = true;
    tray.querySelector("[data-chosen]").replaceChildren(...chosen.map((category) => this.#chip(category)));
    tray.querySelector("[data-key=Enter]").disabled = !chosen.length;
    tray.querySelector("[data-key=p]").disabled = chosen.length < 2;
    this.onChange(chosen.map(({ code }) => code));
  }

  #chip(category) {
    const chip = tray.querySelector("template").content.firstElementChild.cloneNode(true);
    chip.firstElementChild.textContent = `${category.code} ${category.jobLabel ?? category.label}`;
    chip.addEventListener("click", () => this.toggle(category));
    return chip;
  }
}
