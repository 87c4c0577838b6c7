// The search box, and a list for each kind of thing that an endpoint has.

import { fill, h } from "./dom.js";
import { count } from "./labels.js";
import { list } from "./list.js";
import { search } from "./search.js";
import { tabs } from "./tabs.js";

const LABELS = {
  tools: "Tools",
  resources: "Resources",
  prompts: "Prompts",
  unexposed: "Unexposed",
};
const box = document.getElementById("search");

/** `hrefOf(kind, name)` gives the address of an entry. */
export function sidebar(endpoint, hrefOf) {
  const kinds = Object.keys(LABELS).filter((kind) => kind === "tools" || endpoint[kind].length);
  const sections = kinds.map((kind) => ({
    entries: endpoint[kind].map((entry, index) => entryOf(kind, entry, index, hrefOf)),
    rows: list(() => box.focus()),
    total: h("span.total"),
    name: LABELS[kind],
  }));
  const { bar, panels, select, current } = tabs(
    "Kinds",
    sections.map(({ name, total, rows }) => ({ label: [name, " ", total], panel: rows.element })),
  );

  function narrow({ entries, rows, total }) {
    const found = search(entries, box.value);
    total.textContent = count(found.length);
    rows.show(found, entries.length ? "Nothing matches." : "There are none.");
  }

  const refresh = () => sections.forEach(narrow);

  box.oninput = refresh;
  box.onkeydown = (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    const first = sections[current()].rows.first();
    first?.focus();
    if (event.key === "Enter") first?.click();
  };
  fill(document.getElementById("kinds"), bar, panels);
  refresh();

  return {
    mark(kind, href) {
      if (kinds.includes(kind)) select(kinds.indexOf(kind));
      for (const { rows } of sections) rows.mark(href);
    },
    find(kind, query) {
      box.value = query;
      refresh();
      select(kinds.indexOf(kind));
      box.focus();
    },
    describeTools(descriptions) {
      const [tools] = sections;
      for (const entry of tools.entries) entry.more = descriptions[entry.label];
      // Rows are not replaced under the keyboard.
      if (box.value && !tools.rows.element.contains(document.activeElement)) narrow(tools);
    },
  };
}

function entryOf(kind, { name, method, path, view, reason }, index, hrefOf) {
  if (kind !== "unexposed") return { href: hrefOf(kind, name), label: name, method, path };
  const more = `${reason} ${view}`;
  return { href: hrefOf(kind, index), label: path, method, path, detail: reason, more };
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  box.focus();
  box.select();
});
