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
  const block = h("pre");
  let end = 0;
  for (const { 0: token, 1: string, 2: colon, 3: number, index } of text.matchAll(TOKEN)) {
    const kind = colon ? "key" : string ? "string" : number ? "number" : "literal";
    block.append(text.slice(end, index), h(`span.${kind}`, {}, string ?? token));
    end = index + (string ?? token).length;
  }
  block.append(text.slice(end));
  return block;
}

export function codeBlock(text) {
  const value = tryParse(text);
  return value === undefined ? textBlock(text) : jsonBlock(value);
}
