// What the queue and the bulk view share: the status line, refusals, filters and leases.
import { request } from "../romulus/outbox.js";

const RENEW_MS = 30_000;
const IDLE_MS = 5 * 60_000;
const last = document.getElementById("last");

export function say(text, note = "") {
  last.firstElementChild.textContent = text;
  last.lastElementChild.textContent = note;
}

export function addNote(note) {
  last.lastElementChild.textContent = note;
}

export function sayUndone(what) {
  say(last.dataset.undone, what);
}

export function allowUndo(allowed) {
  document.querySelector("[data-key=u]").disabled = !allowed;
}

/** Stays until it is closed, since the person has moved on to the next offer by the time it comes. */
export function showRefusal(message, offer) {
  const notice = document.getElementById("refusal").content.firstElementChild.cloneNode(true);
  notice.querySelector("[data-message]").textContent = message;
  Object.assign(notice.querySelector("a"), { href: last.dataset.url.replace("/0/", `/${offer}/`), hidden: !offer });
  notice.querySelector("button").addEventListener("click", () => notice.remove());
  document.getElementById("refusals").append(notice);
}

export function showEnd(state) {
  for (const part of document.querySelectorAll("[data-end]")) part.hidden = part.dataset.end !== state;
}

/** Returns a function that reads the filters. They are kept in the address, so that a reload keeps them. */
export function watchFilters(onChange) {
  const form = document.getElementById("filters");
  const read = () => Object.fromEntries(new FormData(form));
  // A select keeps the keys to itself, so it lets go of them as soon as the choice is made.
  let byKeyboard = false;
  form.addEventListener("pointerdown", () => (byKeyboard = false));
  form.addEventListener("keydown", (event) => {
    byKeyboard = true;
    if (event.key === "Escape") event.target.blur();
  });
  form.addEventListener("change", (event) => {
    if (!byKeyboard) event.target.blur();
    history.replaceState(null, "", `?${new URLSearchParams(Object.entries(read()).filter(([, value]) => value))}`);
    onChange();
  });
  return read;
}

/** Keep the leases on `held()` while someone is at the screen, and let them go when the page does. */
export function keepLeases(url, held) {
  let activeAt = Date.now();
  for (const event of ["keydown", "pointermove"]) addEventListener(event, () => (activeAt = Date.now()));
  // A renewal that fails costs nothing: a late decision is still taken.
  const renew = (leaving) => held().length && request(url, { holding: held(), leaving }, { keepalive: true }).catch(() => {});
  setInterval(() => Date.now() - activeAt < IDLE_MS && renew(false), RENEW_MS);
  addEventListener("pagehide", () => renew(true));
}
