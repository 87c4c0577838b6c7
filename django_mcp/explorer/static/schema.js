// What a form needs to know of a JSON Schema.

import { bare, typeOf } from "./json.js";

/**
 * Return the schema with `nullable` and `kind` added, and null taken out of it. A union has
 * `variants`, a choice has `choices`, and the kind of what no control fits is "json".
 */
export function shapeOf(schema) {
  if (typeOf(schema) !== "object") return { kind: "json" };
  const { anyOf, oneOf, ...own } = schema;
  const types = [own.type ?? []].flat();
  const members = anyOf ?? oneOf ?? types.map((type) => ({ ...own, type }));
  const variants = members.filter((member) => member.type !== "null");
  const nullable = variants.length < members.length || Boolean(own.enum?.includes(null));
  const choices = choicesOf(own.enum ? [own] : variants);
  if (choices) return { ...own, kind: "choice", choices, nullable };
  if (variants.length > 1) {
    // JSON can say what every other variant could.
    const isOpen = variants.some((variant) => shapeOf(variant).kind === "json");
    return isOpen ? { ...own, kind: "json" } : { ...own, kind: "union", variants, nullable };
  }
  if (variants.length && (anyOf ?? oneOf)) {
    const only = shapeOf({ ...variants[0], ...own });
    return { ...only, nullable: nullable || only.nullable };
  }
  return { ...own, kind: kindOf(variants[0] ?? own), nullable };
}

function choicesOf(variants) {
  if (!variants.length || !variants.every((each) => each.enum || "const" in each)) return null;
  return variants
    .flatMap((each) =>
      each.enum?.map((value) => ({ value })) ?? [{ value: each.const, title: each.title }],
    )
    .filter((choice) => choice.value !== null);
}

function kindOf({ type, properties, items }) {
  if (properties?.content_base64 && properties.filename) return "file";
  if (properties && Object.keys(properties).length) return "object";
  if (type === "array" && items) return "array";
  return ["string", "number", "integer", "boolean"].includes(type) ? type : "json";
}

/** Whether the control for a shape can show this value without changing it. */
export function holds(shape, value) {
  switch (shape.kind) {
    case "json":
      return true;
    case "choice":
      return shape.choices.some((choice) => same(choice.value, value));
    case "union":
      return shape.variants.some((variant) => holds(shapeOf(variant), value));
    case "file":
      return typeof value.filename === "string";
    default:
      return typeOf(value) === (shape.kind === "integer" ? "number" : shape.kind);
  }
}

export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

export function typeName(shape) {
  if (shape.kind === "array") return `${typeName(shapeOf(shape.items))}[]`;
  if (shape.kind === "string") return shape.format ?? "string";
  if (shape.kind !== "union") return shape.kind;
  return [...new Set(shape.variants.map((variant) => typeName(shapeOf(variant))))].join(" | ");
}

/** Say what an empty control would take, or what leaving it empty means. */
export function placeholderOf({ default: usual, minimum, maximum }) {
  if (usual !== undefined) return `default: ${bare(usual) || '""'}`;
  // Larger bounds are those of a database column, and tell a person nothing.
  if (typeof minimum === "number" && typeof maximum === "number" && maximum < 10_000) {
    return `${minimum} to ${maximum}`;
  }
  return null;
}
