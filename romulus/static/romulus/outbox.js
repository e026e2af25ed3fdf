// Saves a person's actions in order, and keeps them in the browser until the server has answered for each.

const RETRY_MS = [1000, 2000, 4000, 8000];
const TIMEOUT_MS = 15000;

/** The server understood and said no, so sending the same thing again is useless. */
export class Refusal extends Error {}
export class SignedOut extends Error {}

// crypto.randomUUID is missing from pages served over plain HTTP.
export function newToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** GET JSON, or POST it when there is a body. */
export async function request(url, body, options = {}) {
  const headers = {
    "Content-Type": "application/json",
    // Read each time: signing in again in another tab changes it.
    "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "",
    "X-Person": document.getElementById("outbox").dataset.person,
  };
  const response = await fetch(url, {
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    headers,
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...options,
  });
  if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) throw new SignedOut();
  if (response.status === 422) throw new Refusal((await response.json()).error);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

export class Outbox {
  #banner = document.getElementById("outbox");
  #failures = 0;
  #problem = null;
  #sending = false;
  #timer;

  /** `onSaved(body, answer)` and `onRefused(body, message)` also hear of what an earlier visit left unsent. */
  constructor(name, { onSaved, onRefused }) {
    Object.assign(this, { onSaved, onRefused, prefix: `outbox:1:${this.#banner.dataset.person}:${name}:` });
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.entries = keys.sort().map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) }));
    this.#banner.querySelector("button").addEventListener("click", () => this.flush());
    for (const event of ["online", "focus"]) addEventListener(event, () => this.flush());
    // Leaving to sign in is safe, since the login page leads back here.
    addEventListener("beforeunload", (event) => this.#problem === "failed" && event.preventDefault());
    queueMicrotask(() => this.flush());
  }

  get pending() {
    return this.entries.map((entry) => entry.body);
  }

  /** Queue `body` with a fresh `token`, by which the server recognises a repeat; returns that token. */
  send(url, body) {
    const token = newToken();
    // One key per entry, so that two tabs never overwrite each other's.
    const key = `${this.prefix}${Date.now()}:${String(this.entries.length).padStart(6, "0")}:${token}`;
    const entry = { url, body: { ...body, token } };
    this.entries.push({ key, ...entry });
    this.flush();
    localStorage.setItem(key, JSON.stringify(entry));
    return token;
  }

  async flush() {
    this.#count();
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    while (this.entries.length && (await this.#sendFirst()));
    this.#sending = false;
  }

  async #sendFirst() {
    const { key, url, body } = this.entries[0];
    const answer = await request(url, body).catch((error) => error);
    if (answer instanceof Error && !(answer instanceof Refusal)) {
      this.#show(answer instanceof SignedOut ? "signed-out" : "failed");
      this.#timer = setTimeout(() => this.flush(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
      return false;
    }
    this.entries.shift();
    localStorage.removeItem(key);
    this.#failures = 0;
    this.#show(null);
    if (answer instanceof Refusal) this.onRefused(body, answer.message);
    else this.onSaved(body, answer);
    return true;
  }

  #show(problem) {
    this.#problem = problem;
    this.#banner.hidden = !problem;
    for (const part of this.#banner.querySelectorAll("[data-problem]")) part.hidden = part.dataset.problem !== problem;
    this.#count();
  }

  #count() {
    this.#banner.querySelector("[data-count]").textContent = this.entries.length;
  }
}
