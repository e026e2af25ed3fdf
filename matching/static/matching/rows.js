// Rows made from the page's templates. Text only ever goes in as text.

export const byId = (id) => document.getElementById(id);

/** Set the text of each `data-part` element that `parts` names. */
export function fill(row, parts) {
  for (const [name, text] of Object.entries(parts)) row.querySelector(`[data-part=${name}]`).textContent = text;
  return row;
}

export function rowFrom(template, parts) {
  return fill(byId(template).content.firstElementChild.cloneNode(true), parts);
}

const TONES = { review: "warn", auto: "info", validated: "good" };

export function showState(badge, state, names) {
  badge.textContent = names[state];
  badge.className = `badge ${TONES[state] ?? ""}`;
}
