// The controls for single values. Each is {element, read}; read() gives undefined until it is set.

import { h, uniqueId } from "./dom.js";
import { NUMBER, bare, numberFrom, parse, pretty } from "./json.js";
import { size } from "./labels.js";
import { placeholderOf, same } from "./schema.js";

export class InputError extends Error {
  constructor(element, problem) {
    super(`${element.getAttribute("aria-label")} ${problem}`);
    this.element = element;
  }
}

function attributes(shape, label) {
  const placeholder = placeholderOf(shape);
  return { "aria-label": label, placeholder, autocomplete: "off", spellcheck: "false" };
}

export function stringInput(shape, value, label) {
  const element = h(shape.suggest ? "input" : "textarea", { ...attributes(shape, label), rows: 1 });
  const note = () => value === "" && (element.placeholder = "empty text");
  element.value = value ?? "";
  note();
  element.addEventListener("input", () => {
    value = element.value;
    note();
  });
  if (shape.suggest) return { element: withSuggestions(element, shape), read: () => value };
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) element.form.requestSubmit();
  });
  return { element, read: () => value };
}

function withSuggestions(input, { suggest }) {
  const list = h("datalist", { id: uniqueId() });
  let timer;
  async function refresh() {
    const typed = input.value;
    const values = await suggest(typed);
    // Answers can arrive out of order.
    if (typed !== input.value) return;
    list.replaceChildren(...values.map((value) => h("option", { value })));
  }
  for (const type of ["focus", "input"]) {
    input.addEventListener(type, () => {
      clearTimeout(timer);
      timer = setTimeout(refresh, 200);
    });
  }
  input.setAttribute("list", list.id);
  return h("div", {}, input, list);
}

// Not <input type="number">, which rounds long values and changes under the scroll wheel.
export function numberInput(shape, value, label) {
  const element = h("input", attributes(shape, label));
  element.value = value === undefined ? "" : bare(value);
  function read() {
    const digits = element.value.trim().replace(/^\+/, "").replace(/^(-?)0*(?=\d)/, "$1");
    if (!digits) return undefined;
    const number = digits.replace(/^(-?)\./, "$10.");
    if (!NUMBER.test(number)) throw new InputError(element, "is not a number.");
    return numberFrom(number);
  }
  return { element, read };
}

export function choiceInput(shape, value, label) {
  const element = h(
    "select",
    { "aria-label": label },
    h("option", { value: "" }, placeholderOf({ default: shape.default })),
    shape.choices.map((each) => h("option", {}, each.title || bare(each.value) || '""')),
  );
  element.selectedIndex = 1 + shape.choices.findIndex((choice) => same(choice.value, value));
  return { element, read: () => shape.choices[element.selectedIndex - 1]?.value };
}

export function booleanInput(shape, value, label) {
  if (!shape.checkbox) {
    return choiceInput({ ...shape, choices: [{ value: true }, { value: false }] }, value, label);
  }
  const element = h("input", { type: "checkbox", "aria-label": label, checked: value });
  return { element, read: () => element.checked };
}

export function jsonInput(shape, value, label) {
  const element = h("textarea", { ...attributes(shape, label), rows: 1 }, pretty(value));
  element.placeholder ||= "JSON";
  function read() {
    try {
      return element.value.trim() ? parse(element.value) : undefined;
    } catch (error) {
      throw new InputError(element, `is not JSON: ${error.message}`);
    }
  }
  return { element, read };
}

export function fileInput(shape, value, label) {
  const input = h("input", { type: "file", "aria-label": label, onchange: load });
  const status = h("span.faint", {}, value?.filename);
  let problem = null;

  function load() {
    const [file] = input.files;
    value = undefined;
    status.textContent = "";
    problem = file && "is still being read.";
    if (!file) return;
    const reader = new FileReader();
    reader.onloadend = () => {
      if (file !== input.files[0]) return;
      problem = reader.error && `cannot be read: ${reader.error.message}`;
      if (problem) return;
      value = { filename: file.name, content_base64: reader.result.split(",").at(-1) };
      if (file.type) value.content_type = file.type;
      status.textContent = size(file.size);
    };
    reader.readAsDataURL(file);
  }

  function read() {
    if (problem) throw new InputError(input, problem);
    return value;
  }
  return { element: h("div.file", {}, input, status), read };
}
