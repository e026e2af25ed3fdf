// The two dialogs of the reviewer screen: finding a category, and writing a flag.
import { Picker } from "../romulus/picker.js";
import { request } from "../romulus/requests.js";

export function categoryPicker(urls, onPick) {
  let tree;
  const search = async (query) => {
    const { results } = await request(`${urls.search}?${new URLSearchParams({ q: query })}`);
    return results.map((hit) => ({ ...hit, note: hit.job_title ? `≈ ${hit.job_title} · ${hit.domain}` : hit.domain }));
  };
  const browse = async (parent) => {
    tree ??= (await request(urls.tree)).tree;
    const domains = [...tree, ...tree.flatMap((grand) => grand.children)];
    const level = parent ? domains.find(({ code }) => code === parent).children : tree;
    return level.map(({ code, label, children }) => ({ code, label, branch: Boolean(children) }));
  };
  return new Picker({ search, browse, onPick });
}

export function flagDialog(onFlag) {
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
