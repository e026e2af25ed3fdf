// When htmx cannot fetch part of a page, a notice takes its place: never an old answer, a blank or the sign-in page.

const RETRY_MS = 5000;
const template = document.getElementById("failed-request");
const failures = new WeakMap(); // by target

function clear(target) {
  const failure = failures.get(target);
  if (!failure) return;
  clearTimeout(failure.timer);
  failure.notice.remove();
  target.hidden = false;
  failures.delete(target);
}

function fail({ target, requestConfig: { elt: source, verb, path } }, problem) {
  clear(target);
  const notice = template.content.firstElementChild.cloneNode(true);
  for (const part of notice.querySelectorAll("[data-problem]")) part.hidden = part.dataset.problem !== problem;
  // All these requests only read, so repeating one is safe.
  const retry = () => source.isConnected && window.htmx.ajax(verb, path, { source });
  notice.querySelector("button").addEventListener("click", retry);
  // What refreshes itself, such as a progress bar, stays in sight; an answer to other input does not.
  if (target.contains(source)) source.before(notice);
  else {
    target.before(notice);
    target.hidden = true;
  }
  failures.set(target, { notice, timer: problem === "failed" && setTimeout(retry, RETRY_MS) });
}

function problemOf({ status, responseURL }) {
  if ([401, 403].includes(status) || new URL(responseURL).pathname === template.dataset.login) return "signed-out";
  if (status === 404) return "gone";
  return status >= 400 ? "failed" : null;
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const problem = problemOf(detail.xhr);
  if (!problem) return clear(detail.target);
  detail.shouldSwap = false;
  return fail(detail, problem);
});
for (const name of ["htmx:sendError", "htmx:timeout"]) document.addEventListener(name, ({ detail }) => fail(detail, "failed"));
