// A taxonomy as a tree whose branches fold, with one active row. Both panes use it.

import { rowFrom } from "./rows.js";

export class Tree {
  /** By leaf position. */
  leaves = [];
  /** Branches and leaves, from top to bottom. */
  nodes = [];
  active = null;
  #visible = [];
  #keeps = () => true;

  /** `items` are [code, label, ancestors]. `controller` is the element that has the focus while the arrows move. */
  constructor(list, items, { open, onPick, controller = list }) {
    Object.assign(this, { list, onPick, controller });
    const root = { children: new Map() };
    items.forEach(([code, label, ancestors], position) => {
      let parent = root;
      for (const name of ancestors) {
        if (!parent.children.has(name)) parent.children.set(name, { label: name, parent, open, children: new Map() });
        parent = parent.children.get(name);
      }
      this.leaves.push({ code, label, parent, position });
      parent.children.set(position, this.leaves.at(-1));
    });
    this.#build(root, 1);
    list.addEventListener("click", (event) => {
      const node = this.#visible.find(({ row }) => row.contains(event.target));
      if (node) this.choose(node);
    });
    this.draw();
  }

  #build(parent, level) {
    for (const node of parent.children.values()) {
      node.row = rowFrom("tree-row", { code: node.code ?? "", label: node.label });
      node.row.id = `${this.list.id}-${this.nodes.length}`;
      node.level = level;
      this.nodes.push(node);
      if (node.children) this.#build(node, level + 1);
    }
  }

  /** Show only the leaves whose position passes `keeps`, under their branches. */
  draw(keeps = this.#keeps) {
    this.#keeps = keeps;
    const kept = new Set();
    for (const leaf of this.leaves.filter(({ position }) => keeps(position))) {
      for (let node = leaf; node.parent; node = node.parent) kept.add(node);
    }
    const unfolded = ({ parent }) => !parent.parent || (parent.open && unfolded(parent));
    this.#show(this.nodes.filter((node) => kept.has(node) && unfolded(node)), (node) => node.level);
  }

  /** Show these leaves alone, in this order. */
  drawFlat(positions) {
    this.#show(positions.map((position) => this.leaves[position]), () => 1);
  }

  #show(nodes, levelOf) {
    for (const node of nodes) {
      if (node.row.ariaLevel !== String(levelOf(node))) {
        node.row.ariaLevel = levelOf(node);
        node.row.style.setProperty("--level", levelOf(node));
      }
      if (node.children) node.row.ariaExpanded = node.open;
    }
    // Replacing thousands of rows with the same ones would only cost a layout.
    if (nodes.length !== this.#visible.length || nodes.some((node, at) => node !== this.#visible[at])) {
      this.list.replaceChildren(...nodes.map(({ row }) => row));
    }
    this.#visible = nodes;
    this.list.hidden = !nodes.length;
    if (!nodes.includes(this.active)) this.activate(null);
  }

  activate(node) {
    this.active?.row.removeAttribute("aria-selected");
    this.active = node ?? null;
    for (const element of [this.list, this.controller]) element.setAttribute("aria-activedescendant", node?.row.id ?? "");
    node?.row.setAttribute("aria-selected", true);
    node?.row.scrollIntoView({ block: "nearest" });
  }

  /** Unfold down to a leaf and make it the active row. */
  reveal(position) {
    const leaf = this.leaves[position];
    for (let node = leaf.parent; node.parent; node = node.parent) node.open = true;
    this.draw();
    this.activate(leaf);
  }

  move(step) {
    const at = this.#visible.indexOf(this.active) + step;
    this.activate(this.#visible[Math.max(0, Math.min(at, this.#visible.length - 1))]);
  }

  /** Pick a leaf, or fold or unfold a branch. */
  choose(node = this.active) {
    if (node?.children) this.fold(node, !node.open);
    else if (node) this.onPick(node.position);
  }

  fold(branch, open) {
    branch.open = open;
    this.draw();
    this.activate(branch);
  }
}
