// SPDX-License-Identifier: Apache-2.0
import { resolve, type Schema, shapeOf } from "./schema";

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Fills in every default, so that the form shows exactly what it will send. */
export function withDefaults(schema: Schema, root: Schema, given: unknown): unknown {
  const resolved = resolve(schema, root);
  const value = given === undefined ? resolved.default : given;
  const shape = shapeOf(resolved);
  if (value === undefined || value === null) return value;
  if (shape.kind === "optional") return withDefaults(shape.inner, root, value);
  if (shape.kind === "list" && Array.isArray(value)) {
    return value.map((item) => withDefaults(shape.inner, root, item));
  }
  if (shape.kind === "mapping" && isMapping(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withDefaults(shape.inner, root, item)]),
    );
  }
  if (shape.kind !== "object" || !isMapping(value)) return value;
  const filled = Object.entries(shape.properties).flatMap(([key, property]) => {
    const child = withDefaults(property, root, value[key]);
    const missing = child === undefined && resolved.required?.includes(key);
    // Required text is left out until it is typed, so that the lab asks for it.
    const start = missing ? blankValue(property, root) : child;
    return start === undefined || (missing && start === "") ? [] : [[key, start]];
  });
  return { ...value, ...Object.fromEntries(filled) };
}

/** What a new item of a list, or an optional value that was just switched on, starts as. */
export function blankValue(schema: Schema, root: Schema): unknown {
  const resolved = resolve(schema, root);
  if (resolved.default !== undefined) return withDefaults(schema, root, undefined);
  const shape = shapeOf(resolved);
  switch (shape.kind) {
    case "boolean":
      return false;
    case "choice":
      return shape.choices[0];
    case "optional":
      return null;
    case "list":
      return Array.from({ length: resolved.minItems ?? 0 }, () => blankValue(shape.inner, root));
    case "mapping":
    case "object":
      return withDefaults(schema, root, {});
    default:
      return "";
  }
}
