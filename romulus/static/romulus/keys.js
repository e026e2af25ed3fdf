// Single-key shortcuts that work on any layout and stay quiet while the person types.

const SETTLED_MS = 500;
const TYPING = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])";

// By position on the top row, since AZERTY has & é " ' ( there unless Shift is held.
function digitOf(event) {
  const digit = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.match(/^\d$/)?.[0];
  return digit === undefined ? null : Number(digit);
}

function nameOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return event.ctrlKey || event.metaKey ? `Control+${key}` : key;
}

function belongsToPage(event) {
  return (
    event.altKey ||
    event.isComposing ||
    event.target.closest(TYPING) ||
    document.querySelector("dialog[open]") ||
    (["Enter", " "].includes(event.key) && event.target.closest("a, button, summary"))
  );
}

/**
 * `handlers` maps a key ("s", "/", "Enter", "ArrowDown", "Control+z") to a function, and `digit` to one that takes 0-9.
 * A click on an element with `data-key` does what its key does, and "?" opens `dialog#help`.
 */
export function bindKeys(handlers) {
  const all = { "?": () => document.getElementById("help").showModal(), ...handlers };
  document.addEventListener("keydown", (event) => {
    if (!event.key || belongsToPage(event)) return;
    const digit = event.ctrlKey || event.metaKey ? null : digitOf(event);
    const handler = all[nameOf(event)] ?? (digit !== null && all.digit && (() => all.digit(digit)));
    if (!handler) return;
    event.preventDefault();
    if (!event.repeat || /^(Arrow|Page)/.test(event.key)) handler();
  });
  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-key]");
    if (!control) return;
    // After a mouse click, Enter should act on the screen again and not on this button.
    if (event.detail) control.blur();
    all[control.dataset.key]?.();
  });
}

/** A menu keeps the keys to itself, so it lets go once the choice is made: arrows may take a few steps to get there. */
export function releaseKeys(menus) {
  let byKeyboard = false;
  let timer;
  menus.addEventListener("pointerdown", () => (byKeyboard = false));
  menus.addEventListener("keydown", (event) => {
    byKeyboard = true;
    clearTimeout(timer);
    if (event.key === "Escape") event.target.blur();
    else if (timer) timer = setTimeout(() => event.target.blur(), SETTLED_MS);
  });
  menus.addEventListener("change", ({ target }) => {
    clearTimeout(timer);
    if (byKeyboard) timer = setTimeout(() => target.blur(), SETTLED_MS);
    else target.blur();
  });
  menus.addEventListener("focusout", () => (timer = clearTimeout(timer)));
}
