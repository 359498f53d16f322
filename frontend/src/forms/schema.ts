// SPDX-License-Identifier: Apache-2.0
/** Reads the parts of JSON Schema that Pydantic writes, and says which field suits each. */

export type Schema = {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema | boolean;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  patternProperties?: Record<string, Schema>;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
};

export type Shape =
  | { kind: "text" | "multiline" | "file" | "number" | "boolean" | "scalar" | "json" }
  | { kind: "choice"; choices: unknown[] }
  | { kind: "optional" | "list" | "mapping"; inner: Schema }
  | { kind: "object"; properties: Record<string, Schema> };

const SCALARS = new Set(["string", "integer", "number", "boolean"]);

/** Follows a reference. What stands beside it, such as a default, wins. */
export function resolve(schema: Schema, root: Schema): Schema {
  const { $ref, ...own } = schema;
  const target = $ref ? root.$defs?.[$ref.replace("#/$defs/", "")] : undefined;
  // A definition's title is its class's name, which makes a poor label.
  return target ? { ...target, title: undefined, ...own } : own;
}

export function shapeOf(schema: Schema): Shape {
  const { type, anyOf, oneOf, ...rest } = schema;
  const branches =
    anyOf ?? oneOf ?? (Array.isArray(type) ? type.map((type) => ({ ...rest, type })) : null);
  if (branches) return unionShape(branches);
  if (schema.enum) return { kind: "choice", choices: schema.enum };
  if ("const" in schema) return { kind: "choice", choices: [schema.const] };
  switch (type) {
    case "string":
      return {
        kind: schema.format === "multiline" || schema.format === "file" ? schema.format : "text",
      };
    case "integer":
    case "number":
      return { kind: "number" };
    case "boolean":
      return { kind: "boolean" };
    case "array":
      if (schema.prefixItems || typeof schema.items !== "object") return { kind: "json" };
      return { kind: "list", inner: schema.items };
    case "object": {
      if (schema.properties) return { kind: "object", properties: schema.properties };
      const inner = Object.values(schema.patternProperties ?? {})[0] ?? schema.additionalProperties;
      return { kind: "mapping", inner: typeof inner === "object" ? inner : {} };
    }
    default:
      return { kind: "json" };
  }
}

function unionShape(branches: Schema[]): Shape {
  const given = branches.filter((branch) => branch.type !== "null");
  const [first] = given;
  const single = given.length === 1 && first;
  if (given.length < branches.length)
    return { kind: "optional", inner: single || { anyOf: given } };
  const plain = given.every((branch) => SCALARS.has(String(branch.type)) && !branch.format);
  return { kind: plain ? "scalar" : "json" };
}

/** The schema of the parameter at a dotted key, such as env.LEVEL; empty if there is none. */
export function schemaAt(root: Schema, dottedKey: string): Schema {
  const unwrap = (schema: Schema): Schema => {
    const resolved = resolve(schema, root);
    const shape = shapeOf(resolved);
    return shape.kind === "optional" ? resolve(shape.inner, root) : resolved;
  };
  return dottedKey.split(".").reduce((parent, key) => {
    const shape = shapeOf(parent);
    if (shape.kind === "object") return unwrap(shape.properties[key] ?? {});
    return shape.kind === "mapping" ? unwrap(shape.inner) : {};
  }, unwrap(root));
}

/** A number's limits in words. */
export function describeBounds(schema: Schema): string {
  const limits = Object.entries({
    "at least": schema.minimum,
    above: schema.exclusiveMinimum,
    "at most": schema.maximum,
    below: schema.exclusiveMaximum,
  }).flatMap(([words, limit]) => (limit === undefined ? [] : [`${words} ${limit}`]));
  const noun = schema.type === "integer" ? "A whole number" : "A number";
  return `${[noun, ...limits].join(", ")}.`;
}
