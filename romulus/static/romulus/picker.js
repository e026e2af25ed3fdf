// A dialog that finds one entry of a taxonomy: by search as you type, or down its tree while the field is empty.

export class Picker {
  #items = [];
  #path = [];
  #active = 0;
  #loading = Promise.resolve();

  /** `search(query)` and `browse(parent code, or "")` resolve to [{code, label, note, branch}]; a branch opens. */
  constructor({ search, browse, onPick }) {
    this.dialog = document.getElementById("picker");
    const find = (selector) => this.dialog.querySelector(selector);
    Object.assign(this, { search, browse, onPick, find, input: find("input"), list: find("[role=listbox]") });
    this.input.addEventListener("input", () => this.#load());
    this.input.addEventListener("keydown", (event) => this.#press(event));
    this.list.addEventListener("click", (event) => {
      this.#choose([...this.list.children].indexOf(event.target.closest("[role=option]")));
    });
    find("[data-up]").addEventListener("click", () => this.#climb());
  }

  /** `path` lists the branches to start in. */
  open(path = []) {
    this.input.value = "";
    this.#path = [...path];
    this.#draw([]);
    this.dialog.showModal();
    this.#load();
  }

  #load() {
    const query = this.input.value.trim();
    const asked = query ? this.search(query) : this.browse(this.#path.at(-1)?.code ?? "");
    const loading = asked
      .catch(() => null)
      .then((items) => {
        if (this.#loading !== loading) return;
        this.#draw(items ?? []);
        this.find("[data-empty]").hidden = items?.length !== 0;
        this.find("[data-failed]").hidden = items !== null;
      });
    this.#loading = loading;
  }

  #draw(items) {
    this.#items = items;
    this.list.replaceChildren(...items.map((item, index) => this.#row(item, index)));
    this.list.hidden = !items.length;
    const up = this.find("[data-up]");
    up.hidden = !this.#path.length || this.input.value.trim() !== "";
    up.lastElementChild.textContent = this.#path.map((step) => step.label).join(" › ");
    this.#activate(0);
  }

  #row(item, index) {
    const row = this.find("template").content.firstElementChild.cloneNode(true);
    row.id = `picker-option-${index}`;
    row.classList.toggle("branch", Boolean(item.branch));
    for (const part of row.querySelectorAll("[data-part]")) part.textContent = item[part.dataset.part] ?? "";
    return row;
  }

  #activate(index) {
    this.#active = Math.max(0, Math.min(index, this.#items.length - 1));
    const active = this.list.children[this.#active];
    for (const row of this.list.children) row.setAttribute("aria-selected", row === active);
    this.input.setAttribute("aria-activedescendant", active?.id ?? "");
    active?.scrollIntoView({ block: "nearest" });
  }

  #press(event) {
    const browsing = this.input.value === "";
    const action = {
      ArrowDown: () => this.#activate(this.#active + 1),
      ArrowUp: () => this.#activate(this.#active - 1),
      Enter: () => event.repeat || this.#chooseOnceLoaded(),
      ArrowRight: browsing && this.#items[this.#active]?.branch && (() => this.#choose(this.#active)),
      ArrowLeft: browsing && (() => this.#climb()),
      Backspace: browsing && (() => this.#climb()),
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  }

  /** A quick typist presses Enter before the results for the last letter are in. Typing on takes that Enter back. */
  async #chooseOnceLoaded() {
    const loading = this.#loading;
    await loading;
    if (loading === this.#loading) this.#choose(this.#active);
  }

  #choose(index) {
    const item = this.#items[index];
    if (!item || !this.dialog.open) return;
    if (item.branch) {
      this.#path.push(item);
      this.#items = [];
      this.input.focus();
      this.#load();
    } else {
      this.dialog.close();
      this.onPick(item);
    }
  }

  #climb() {
    this.input.focus();
    if (this.#path.pop()) this.#load();
  }
}
