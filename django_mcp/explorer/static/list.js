// A list of links that stays quick with thousands of entries: rows are made as they come near.

import { fill, h } from "./dom.js";
import { breakable, methodLabel } from "./labels.js";

const BATCH = 80;

/** `onLeave()` is called when the keyboard goes up from the first row. */
export function list(onLeave) {
  const rows = h("ul");
  const end = h("p.empty");
  const element = h("div.list", { onkeydown, onscroll }, rows, end);
  let entries = [];
  let current = null;

  function show(found, whenEmpty) {
    entries = found;
    fill(rows);
    fill(end, !found.length && whenEmpty);
    element.scrollTop = 0;
    extend(BATCH);
  }

  function extend(total) {
    rows.append(...entries.slice(rows.children.length, total).map(row));
    mark(current);
  }

  function onscroll() {
    const below = element.scrollHeight - element.scrollTop - element.clientHeight;
    if (below < element.clientHeight) extend(rows.children.length + BATCH);
  }

  /** Mark the open entry. It is also the list's one stop for the Tab key. */
  function mark(href) {
    current = href;
    const links = [...rows.querySelectorAll("a")];
    const open = links.find((link) => link.getAttribute("href") === href);
    for (const link of links) {
      link.ariaCurrent = link === open ? "page" : null;
      link.tabIndex = link === (open ?? links[0]) ? 0 : -1;
    }
  }

  function onkeydown(event) {
    const item = event.target.closest("li");
    if (!item || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "ArrowDown") item.nextSibling?.firstChild.focus();
    else if (item.previousSibling) item.previousSibling.firstChild.focus();
    else onLeave();
  }

  return { element, show, mark, first: () => rows.querySelector("a") };
}

function row({ href, label, method, detail }) {
  const text = [h("span.label", {}, breakable(label)), detail && h("span.detail", {}, detail)];
  return h("li", {}, h("a", { href, title: detail }, methodLabel(method), " ", text));
}
