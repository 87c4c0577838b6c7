// The small things that are written the same way everywhere.

import { h } from "./dom.js";

export function count(number) {
  return number.toLocaleString("en");
}

export function size(bytes) {
  return bytes < 1000 ? `${bytes} B` : `${count(Math.round(bytes / 100) / 10)} kB`;
}

export function methodLabel(method) {
  return h("span.method", { "data-method": method }, method);
}

export function routeLabel({ method, path }) {
  return h("p.route", {}, methodLabel(method), " ", h("span", {}, path));
}

export function notice(...text) {
  return h("p.notice", { role: "alert" }, text);
}

/** Let a long name wrap between its words. */
export function breakable(name) {
  return name.split(/(?<=[_/])(?!_)/).map((word, index) => [index > 0 && h("wbr"), word]);
}

/** Set the `code` of a docstring as code. Everything else stays as it was written. */
export function prose(text) {
  return text.split(/`+([^`\n]+)`+/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
}
