// The arguments of one call, as a form or as raw JSON, and the definition beside them.

import { jsonBlock } from "./code.js";
import { fill, h } from "./dom.js";
import { form } from "./form.js";
import { InputError } from "./inputs.js";
import { parse, pretty, typeOf } from "./json.js";
import { count } from "./labels.js";
import { tabs } from "./tabs.js";

const FORM = 0;
const RAW = 1;
const FEWEST_TO_FILTER = 15;

/** Return {element, read, write}. `onProblem` hears why the arguments cannot change form. */
export function editor(schema, definition, onProblem) {
  const total = Object.keys(schema.properties ?? {}).length;
  const filter = h("input.filter", {
    type: "search",
    placeholder: `Filter ${count(total)} arguments`,
    "aria-label": "Filter the arguments",
    oninput: applyFilter,
    onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
  });
  const holder = h("div");
  const raw = h("textarea.raw", { "aria-label": "Arguments as JSON", spellcheck: "false" });
  const source = h("div.definition", { tabindex: 0 });
  const pages = [
    { label: "Form", panel: h("div", {}, total >= FEWEST_TO_FILTER && filter, holder) },
    { label: "JSON", panel: h("div", {}, raw) },
    { label: "Definition", panel: source },
  ];
  const { bar, panels } = tabs("Arguments", pages, onSelect);
  let mode = FORM;
  let fields;

  function onSelect(index) {
    if (index !== FORM && index !== RAW) return Boolean(fill(source, jsonBlock(definition)));
    try {
      const values = index === mode ? null : read();
      mode = index;
      if (values) write(values);
      onProblem(null);
      return true;
    } catch (error) {
      onProblem(error);
      return false;
    }
  }

  function read() {
    if (mode === FORM) return fields.read();
    let values;
    try {
      values = parse(raw.value.trim() || "{}");
    } catch (error) {
      throw new InputError(raw, `cannot be read: ${error.message}`);
    }
    if (typeOf(values) !== "object") throw new InputError(raw, "must be an object.");
    return values;
  }

  function write(values) {
    if (mode === RAW) {
      raw.value = pretty(values);
      return;
    }
    fields = form(schema, values);
    const isEmpty = !fields.element.children.length;
    fill(holder, isEmpty ? h("p.empty", {}, "It takes no arguments.") : fields.element);
    applyFilter();
  }

  // A field that will be sent is never hidden.
  function applyFilter() {
    const wanted = filter.value.trim().toLowerCase();
    for (const field of fields.element.children) {
      field.hidden = !field.dataset.name.toLowerCase().includes(wanted) && !field.matches(".set");
    }
  }

  write({});
  return { element: h("div.editor", {}, bar, panels), read, write };
}
