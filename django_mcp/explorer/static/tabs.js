// A row of tabs above their panels.

import { h, uniqueId } from "./dom.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** Each of `pages` is {label, panel}. `onSelect(index)` may return false to stay where it is. */
export function tabs(name, pages, onSelect = () => {}) {
  const buttons = pages.map(({ label, panel }, index) => {
    const id = uniqueId();
    panel.id = `${id}-panel`;
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", id);
    const onclick = () => select(index);
    return h("button", { id, role: "tab", "aria-controls": panel.id, onclick }, label);
  });
  const bar = h("div.tabs", { role: "tablist", "aria-label": name, onkeydown }, buttons);
  let current;

  function show(chosen) {
    current = chosen;
    buttons.forEach((button, index) => {
      button.setAttribute("aria-selected", index === chosen);
      button.tabIndex = index === chosen ? 0 : -1;
      pages[index].panel.hidden = index !== chosen;
    });
  }

  function select(index) {
    if (index !== current && onSelect(index) !== false) show(index);
  }

  function onkeydown(event) {
    if (!(event.key in STEPS)) return;
    select((current + STEPS[event.key] + pages.length) % pages.length);
    buttons[current].focus();
  }

  show(0);
  return { bar, panels: pages.map((page) => page.panel), select, current: () => current };
}
