// The two dialogs of the reviewer screen: finding a category, and writing a flag.
import { Picker } from "../romulus/picker.js";
import { request } from "../romulus/requests.js";

const withJob = ({ code, label }, job) => ({ code, label, job: job?.code, jobLabel: job?.label });

export function categoryPicker(urls, onPick) {
  let tree;
  const search = async (query) => {
    const { results } = await request(`${urls.search}?${new URLSearchParams({ q: query })}`);
    return results.map(({ code, label, domain, job_title, job }) => {
      const parts = [job && `› ${job.code} ${job.label}`, job_title && job_title !== job?.label && `≈ ${job_title}`, domain];
      return { code, label, note: parts.filter(Boolean).join(" · "), category: withJob({ code, label }, job) };
    });
  };
  const browse = async (parent) => {
    tree ??= (await request(urls.tree)).tree;
    const domains = [...tree, ...tree.flatMap((grand) => grand.children)];
    const nodes = [...domains, ...domains.flatMap((domain) => domain.children)];
    const opened = nodes.find(({ code }) => code === parent) ?? { children: tree };
    if (opened.jobs) return opened.jobs.map((job) => ({ ...job, category: withJob(opened, job) }));
    return opened.children.map((node) => ({
      ...node,
      branch: Boolean(node.children) || node.jobs?.length > 1,
      category: withJob(node, node.jobs?.[0]),
    }));
  };
  return new Picker({ search, browse, onPick: ({ category }) => onPick(category) });
}

/** It stays open, with its comment, for as long as the screen is not `ready()`. */
export function flagDialog(ready, onFlag) {
  const dialog = document.getElementById("flag");
  const comment = dialog.querySelector("textarea");
  comment.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    comment.value = comment.value.trim();
    comment.form.requestSubmit();
  });
  comment.form.addEventListener("submit", (event) => {
    if (event.submitter?.value === "cancel") return;
    event.preventDefault();
    if (!ready()) return;
    dialog.close();
    onFlag(comment.value);
  });
  return {
    open() {
      comment.value = "";
      dialog.showModal();
    },
  };
}
