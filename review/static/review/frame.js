// What surrounds the offers in the queue and the bulk view: the panel shown in their absence, filters and leases.
import { releaseKeys } from "../romulus/keys.js";
import { Refusal, SignedOut, request } from "../romulus/requests.js";
import { keepLeases } from "../romulus/workbench.js";

export const RETRY_MS = 5000;
const end = document.getElementById("end");

/** Choose what the panel says, for whenever there is no offer to show. */
export function setEnd(state) {
  for (const part of end.querySelectorAll("[data-end]")) part.hidden = part.dataset.end !== state;
}

export function setFailure(error, retry) {
  setEnd(error instanceof SignedOut ? "signed-out" : "failed");
  end.querySelector("[data-reason]").textContent = error instanceof Refusal ? error.message : end.dataset.unreachable;
  end.querySelector("[data-retry]").onclick = retry;
}

export function showStage(shown) {
  document.getElementById("stage").hidden = !shown;
  end.hidden = shown;
}

/** Returns a function that reads the filters. They are kept in the address, so that a reload keeps them. */
export function watchFilters(onChange) {
  const form = document.getElementById("filters");
  const read = () => Object.fromEntries(new FormData(form));
  releaseKeys(form);
  form.addEventListener("change", () => {
    history.replaceState(null, "", `?${new URLSearchParams(Object.entries(read()).filter(([, value]) => value))}`);
    onChange();
  });
  return read;
}

/** Keep the leases on the offers that `shown()` lists. `onLost(ids)` hears of those that went to a colleague. */
export function keepOffers(url, shown, onLost) {
  keepLeases(async (leaving) => {
    const holding = shown();
    if (!holding.length) return;
    // A renewal that fails costs nothing: a late decision is still taken.
    const { held } = await request(url, { holding, leaving }, { keepalive: true }).catch(() => ({ held: holding }));
    const lost = shown().filter((id) => holding.includes(id) && !held.includes(id));
    if (lost.length) onLost(lost);
  });
}
