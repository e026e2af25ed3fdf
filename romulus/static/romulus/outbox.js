// Sends a person's actions in order, and keeps them in the browser until the server has answered for each.
// Every page loads it, so what one visit left unsent goes out with the next, wherever that starts.

import { Refusal, SignedOut, newToken, request } from "./requests.js";

const RETRY_MS = [1000, 2000, 4000, 8000];
const banner = document.getElementById("outbox");
const notices = document.getElementById("refusals");
// One key for each, so that two tabs never overwrite each other's.
const ENTRIES = `outbox:1:${banner.dataset.person}:`;
const NOTICES = `notice:1:${banner.dataset.person}:`;

function stored(prefix) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return keys.sort().map((key) => ({ ...JSON.parse(localStorage.getItem(key)), key }));
}

/** Keys go on with a screen's name and a time. Those of a matching may hold an address relative to its page. */
function located(entry) {
  const [name, time] = entry.key.slice(ENTRIES.length).split(":");
  return { ...entry, time: Number(time), url: entry.url.startsWith("/") ? entry.url : `/${name.replace("-", "/")}/${entry.url}` };
}

/** It stays, from page to page, until it is closed: the person has moved on by the time it comes. */
function showNotice({ key, kind, summary, message, link }) {
  if ([...notices.children].some((shown) => shown.dataset.notice === key)) return;
  const notice = document.getElementById("refusal").content.firstElementChild.cloneNode(true);
  notice.dataset.notice = key;
  notice.classList.add({ partly: "warn", remark: "warn", sent: "good" }[kind] ?? "bad");
  for (const heading of notice.querySelectorAll("[data-kind]")) if (heading.dataset.kind !== kind) heading.remove();
  notice.querySelector("[data-message]").textContent = [summary, message].filter(Boolean).join(". ");
  const anchor = Object.assign(notice.querySelector("a"), { href: link ?? "", hidden: !link });
  if (new URL(link ?? "", location.href).pathname !== location.pathname) anchor.target = "_blank";
  notice.querySelector("button").addEventListener("click", () => {
    notice.remove();
    localStorage.removeItem(key);
  });
  notices.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function report({ body, summary, link, undoes }, receipt, refusal) {
  const found = refusal
    ? [{ kind: undoes ? "not-undone" : "not-recorded", summary, message: refusal.message, link }]
    : (receipt.refusals ?? []).map((message) => ({ kind: undoes ? "not-undone" : "partly", message }));
  // A remark is about work that was saved, so it has no heading.
  found.push(...(receipt?.remarks ?? []).map((message) => ({ kind: "remark", summary, message })));
  found.forEach((notice, index) => {
    const key = `${NOTICES}${body.token}:${index}`;
    showNotice({ ...notice, key });
    localStorage.setItem(key, JSON.stringify(notice));
  });
}

class Outbox {
  /** Oldest first. Those sent from this page have a `settle` function. */
  pending = [];
  #listeners = [];
  #idle = [];
  #failures = 0;
  #problem = null;
  #sending = false;
  #timer;

  constructor() {
    this.#adopt();
    stored(NOTICES).forEach(showNotice);
    banner.querySelector("button").addEventListener("click", () => this.flush());
    // By DOMContentLoaded, the page's own scripts are listening.
    for (const event of ["DOMContentLoaded", "online", "focus"]) addEventListener(event, () => this.flush());
    // Leaving to sign in is safe, since the login page leads back here.
    addEventListener("beforeunload", (event) => {
      if (this.#problem === "failed" && this.pending.some(({ settle }) => settle)) event.preventDefault();
    });
  }

  /**
   * Queue `body` with a fresh `token`, by which the server recognises a repeat. `summary` and `link` go in the notice
   * of a refusal, and `undoes` is the token of the action that this one takes back.
   * Returns that token, and the promise of a `receipt`, which is null after a refusal.
   */
  send({ url, body, summary, link, undoes }) {
    const token = newToken();
    const entry = { url: new URL(url, location.href).pathname, body: { ...body, token }, summary, link, undoes };
    const time = Math.max(Date.now(), ...this.pending.map((earlier) => earlier.time + 1));
    const key = `${ENTRIES}any:${time}:${token}`;
    const receipt = new Promise((settle) => this.pending.push({ ...entry, key, time, settle }));
    this.flush();
    localStorage.setItem(key, JSON.stringify(entry));
    return { token, receipt };
  }

  /** `listener(entry, receipt)` also hears of what an earlier visit left unsent. */
  onAnswer(listener) {
    this.#listeners.push(listener);
  }

  /** Resolves once everything has its answer. */
  async idle() {
    if (this.pending.length) await new Promise((resolve) => this.#idle.push(resolve));
  }

  async flush() {
    this.#count();
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    this.#adopt();
    try {
      while (this.pending.length && (await this.#sendFirst()));
    } finally {
      this.#sending = false;
    }
    if (this.pending.length) return;
    this.#show(null);
    for (const resolve of this.#idle.splice(0)) resolve();
  }

  /** Take on what other pages have left, and let go of what they have sent since. */
  #adopt() {
    const own = this.pending.filter(({ settle }) => settle);
    const others = stored(ENTRIES).filter(({ key }) => !own.some((entry) => entry.key === key));
    this.pending = [...others.map(located), ...own].sort((one, other) => one.time - other.time);
  }

  async #sendFirst() {
    const [entry] = this.pending;
    const answer = await request(entry.url, entry.body).catch((error) => error);
    if (answer instanceof Refusal) {
      report(entry, null, answer);
      // What was never recorded has nothing to undo.
      const undos = this.pending.filter(({ undoes }) => undoes === entry.body.token);
      for (const dropped of [entry, ...undos]) this.#close(dropped, null);
    } else if (answer instanceof Error) {
      this.#show(answer instanceof SignedOut ? "signed-out" : "failed");
      this.#timer = setTimeout(() => this.flush(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
      return false;
    } else {
      report(entry, answer);
      if (!entry.settle) showNotice({ key: "sent", kind: "sent" });
      this.#close(entry, answer);
    }
    return true;
  }

  #close(entry, receipt) {
    this.pending = this.pending.filter((other) => other !== entry);
    localStorage.removeItem(entry.key);
    this.#failures = 0;
    this.#show(null);
    for (const listener of this.#listeners) listener(entry, receipt);
    entry.settle?.(receipt);
  }

  #show(problem) {
    this.#problem = problem;
    banner.hidden = !problem;
    for (const part of banner.querySelectorAll("[data-problem]")) part.hidden = part.dataset.problem !== problem;
    this.#count();
  }

  #count() {
    banner.querySelector("[data-count]").textContent = this.pending.length;
  }
}

export const outbox = new Outbox();
