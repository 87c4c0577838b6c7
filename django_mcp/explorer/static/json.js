// JSON whose numbers keep every digit: an id of 9007199254740993 must not become ...992.

export const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

export function numberFrom(digits) {
  return String(Number(digits)) === digits ? Number(digits) : JSON.rawJSON(digits);
}

export function parse(text) {
  return JSON.parse(text, (key, value, { source }) =>
    typeof value === "number" ? numberFrom(source) : value,
  );
}

/** Return undefined for text that is not JSON. */
export function tryParse(text) {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export function pretty(value) {
  return JSON.stringify(value, null, 2);
}

/** Name a value's type as JSON Schema does, with "number" for integers too. */
export function typeOf(value) {
  if (value === null) return "null";
  if (JSON.isRawJSON(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

/** Write a value as a person would type it: a string has no quotes. */
export function bare(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}
