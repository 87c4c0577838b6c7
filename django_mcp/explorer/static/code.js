// Text and JSON, set as code.

import { h } from "./dom.js";
import { pretty, tryParse } from "./json.js";

const TOKEN = /("(?:[^"\\]|\\.)*")(:)?|(-?\d[\d.eE+-]*)|true|false|null/g;
const LONGEST_COLOURED = 300_000;

export function textBlock(text) {
  return h("pre", {}, text);
}

export function jsonBlock(value) {
  const text = pretty(value);
  if (text.length > LONGEST_COLOURED) return textBlock(text);
  return h("pre", {}, text.split(/(?<=\n)/).map(jsonLine));
}

function jsonLine(text) {
  const line = h("span.line");
  // So that a long line wraps under its own start.
  line.style.setProperty("--indent", `${text.search(/\S/) + 2}ch`);
  let end = 0;
  for (const { 0: token, 1: string, 2: colon, 3: number, index } of text.matchAll(TOKEN)) {
    const kind = colon ? "key" : string ? "string" : number ? "number" : "literal";
    line.append(text.slice(end, index), h(`span.${kind}`, {}, string ?? token));
    end = index + (string ?? token).length;
  }
  line.append(text.slice(end));
  return line;
}

export function codeBlock(text) {
  const value = tryParse(text);
  return value === undefined ? textBlock(text) : jsonBlock(value);
}
