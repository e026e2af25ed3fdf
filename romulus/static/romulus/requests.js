// Asking the server for JSON, and telling its refusal from a failure that is worth a retry.

const TIMEOUT_MS = 15000;

/** The server understood and said no, so sending the same thing again is useless. */
export class Refusal extends Error {}
export class SignedOut extends Error {}

// crypto.randomUUID is missing from pages served over plain HTTP.
export function newToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Stored only between two pages: a reload keeps its leases, while a duplicated tab, which copies the storage, does not.
const tab = sessionStorage.getItem("tab") ?? newToken();
sessionStorage.removeItem("tab");
addEventListener("pagehide", () => sessionStorage.setItem("tab", tab));
addEventListener("pageshow", () => sessionStorage.removeItem("tab"));

/** GET JSON, or POST it when there is a body. */
export async function request(url, body, options = {}) {
  const page = document.getElementById("outbox").dataset;
  const headers = {
    Accept: "application/json",
    "Content-Type": "application/json",
    // Read each time: signing in again in another tab changes it.
    "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "",
    "X-Person": page.person,
    "X-Tab": tab,
  };
  const response = await fetch(url, {
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    headers,
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...options,
  });
  if (response.ok) return response.json();
  // A proxy's error has no such reason, and must not cost anyone their work.
  const { error } = await response.json().catch(() => ({}));
  if (response.status < 500 && typeof error === "string") throw new Refusal(error);
  if (response.status === 404 && !body) throw new Refusal(page.gone);
  if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) throw new SignedOut();
  throw new Error(`HTTP ${response.status}`);
}
