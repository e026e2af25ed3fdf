// The panel that carries the next choice to the other waiting offers with the same title.
import { request } from "../romulus/requests.js";

export class SameTitle {
  #card = null;
  #panel = null;

  /** `onFailure()` hears that the offers could not be counted. */
  constructor(url, onFailure) {
    Object.assign(this, { url, onFailure });
  }

  /** Nobody may reach offers that they have not been told of. */
  get loading() {
    return Boolean(this.#card && !this.#panel);
  }

  /** What goes with the decision; null while the panel is closed. */
  get reach() {
    const ticked = (name) => Boolean(this.#panel.querySelector(`[name=${name}]`)?.checked);
    return this.#panel && { keep: ticked("keep"), own_source: ticked("own_source"), last: Number(this.#panel.dataset.last) || null };
  }

  toggle(card) {
    if (this.#card) this.close();
    else this.#open(card);
  }

  async toggleKeeping(card) {
    if (!this.#card) this.#open(card);
    await this.opening;
    if (this.#card === card) this.#panel?.querySelector("[name=keep]").click();
  }

  close() {
    this.#panel?.remove();
    this.#button?.setAttribute("aria-pressed", false);
    this.#card = this.#panel = null;
  }

  get #button() {
    return this.#card?.element.querySelector("[data-key=t]");
  }

  #open(card) {
    this.#card = card;
    if (!this.#button) return this.close();
    this.#button.setAttribute("aria-pressed", true);
    const opening = request(`${this.url}?offer=${card.id}`)
      .catch(() => ({}))
      .then(({ html }) => this.#card === card && this.opening === opening && this.#show(html));
    this.opening = opening;
  }

  #show(html) {
    if (!html) {
      this.close();
      return this.onFailure();
    }
    const reading = this.#card.element.querySelector(".reading");
    reading.insertAdjacentHTML("beforeend", html);
    this.#panel = reading.lastElementChild;
  }
}
