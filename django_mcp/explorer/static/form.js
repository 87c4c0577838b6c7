// A form made from a JSON Schema: fields, and the objects, arrays and unions that hold them.

import { fill, h } from "./dom.js";
import * as inputs from "./inputs.js";
import { breakable, prose } from "./labels.js";
import { holds, shapeOf, typeName } from "./schema.js";

const CONTROLS = {
  string: inputs.stringInput,
  number: inputs.numberInput,
  integer: inputs.numberInput,
  boolean: inputs.booleanInput,
  choice: inputs.choiceInput,
  file: inputs.fileInput,
  json: inputs.jsonInput,
  object: objectControl,
  array: arrayControl,
  union: unionControl,
};

/** Return {element, read}. read() gives only the members that are set, or throws an InputError. */
export function form(schema, values = {}, prefix = "") {
  const required = new Set(schema.required);
  const given = new Map(Object.entries(values));
  // A value that the schema does not know gets a field too, so that none is dropped unseen.
  const members = new Map([
    ...Object.entries(schema.properties ?? {}),
    ...[...given.keys()]
      .filter((name) => !Object.hasOwn(schema.properties ?? {}, name))
      .map((name) => [name, {}]),
  ]);
  const fields = [...members]
    .sort(([one], [other]) => required.has(other) - required.has(one))
    .map(([name, member]) =>
      field(name, shapeOf(member), given.get(name), prefix + name, required.has(name)),
    );
  function read() {
    const entries = fields.map((each) => [each.name, each.read()]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  return { element: h("div.fields", {}, fields.map((each) => each.element)), read };
}

function field(name, shape, value, label, required) {
  const input = slot(shape, value, label);
  const unset = iconButton(`Do not send ${label}`, () => input.reset(undefined));
  const focus = () => input.element.querySelector("input, textarea, select, button").focus();
  const star = required && h("abbr", { title: "required" }, "*");
  const element = h(
    "div.field",
    { "data-name": name, oninput: mark, onchange: mark },
    h(
      "div.field-name",
      { onclick: focus },
      h("span", {}, shape.caption ?? breakable(name), star),
      h("span.field-type", {}, typeName(shape)),
    ),
    input.element,
    unset,
    shape.description && h("p.field-help", {}, prose(shape.description)),
  );
  function mark() {
    try {
      element.classList.toggle("set", input.read() !== undefined);
    } catch {
      // What is half typed, or still being read, counts as set.
      element.classList.add("set");
    }
  }
  mark();
  return { name, element, read: input.read };
}

/** Hold a control, with a switch for null where that is allowed. */
function slot(shape, value, label) {
  const element = h("div.slot");
  let control;

  function build(current) {
    const isNull = current === null && shape.nullable;
    const fits = current === undefined || (current !== null && holds(shape, current));
    control = isNull
      ? { element: h("span.null", {}, "null"), read: () => null }
      : CONTROLS[fits ? shape.kind : "json"](shape, current, label);
    const toggle = {
      "aria-label": `Send null as ${label}`,
      "aria-pressed": String(isNull),
      onclick: () => reset(isNull ? undefined : null),
    };
    fill(element, control.element, shape.nullable && h("button.toggle", toggle, "null"));
  }

  function reset(current) {
    build(current);
    changed(element);
  }

  build(value);
  return { element, reset, read: () => control.read() };
}

// Made only on demand: a schema can nest deeply, and an object that is there is sent.
function objectControl(shape, value, label) {
  const element = h("div");
  let members;
  function open(values) {
    members = form(shape, values, `${label}.`);
    fill(element, members.element).className = "nested";
  }
  function onclick() {
    open({});
    changed(element);
  }
  if (value) open(value);
  else element.append(h("button.add", { "aria-label": `Fill in ${label}`, onclick }, "Fill in"));
  return { element, read: () => members?.read() };
}

function arrayControl(shape, values, label) {
  const items = new Set();
  const more = h("button.add", { "aria-label": `Add to ${label}`, onclick }, "Add");
  const element = h("div.items", {}, more);
  let touched = values !== undefined;
  let added = 0;

  function add(value) {
    const name = `${label}[${added++}]`;
    const item = slot(shapeOf(shape.items), value, name);
    const remove = iconButton(`Remove ${name}`, () => {
      items.delete(item);
      row.remove();
      changed(element, more);
    });
    const row = h("div.item", {}, item.element, remove);
    items.add(item);
    more.before(row);
    return row;
  }

  function onclick() {
    touched = true;
    changed(add(shapeOf(shape.items).kind === "object" ? {} : undefined));
  }

  values?.forEach(add);
  const all = () => [...items].map((item) => item.read()).filter((value) => value !== undefined);
  return { element, read: () => (touched ? all() : undefined) };
}

function unionControl(shape, value, label) {
  const shapes = shape.variants.map(shapeOf);
  const picker = h(
    "select.variant",
    { "aria-label": `Type of ${label}`, onchange: () => choose() },
    shapes.map((each) => h("option", {}, each.title ?? typeName(each))),
  );
  const holder = h("div");
  let chosen;
  function choose(current) {
    chosen = slot(shapes[picker.selectedIndex], current, label);
    fill(holder, chosen.element);
  }
  if (value !== undefined) picker.selectedIndex = shapes.findIndex((each) => holds(each, value));
  choose(value);
  return { element: h("div.union", {}, holder, picker), read: () => chosen.read() };
}

function iconButton(label, onclick) {
  return h("button.remove", { "aria-label": label, title: label, onclick }, "×");
}

/** Tell the fields around an element, and keep the keyboard's place in it. */
function changed(element, focused = element.querySelector("input, textarea, select, button")) {
  element.dispatchEvent(new Event("change", { bubbles: true }));
  focused?.focus();
}
