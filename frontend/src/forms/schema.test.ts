// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import { blankValue, withDefaults } from "./defaults";
import { messageAt, unmended } from "./problems";
import { describeBounds, type Schema, schemaAt, shapeOf } from "./schema";

const link = { $ref: "#/$defs/Link" };
const root: Schema = {
  type: "object",
  required: ["name", "mode", "commands", "link"],
  properties: {
    name: { type: "string" },
    mode: { enum: ["fast", "safe"] },
    commands: { type: "array", items: { type: "string" }, minItems: 1 },
    level: { type: "integer", default: 6, minimum: 1, exclusiveMaximum: 10 },
    env: { type: "object", patternProperties: { "^\\w+$": { type: "string" } } },
    link,
  },
  $defs: {
    Link: {
      type: "object",
      properties: {
        loss: { type: "number", default: 0 },
        next: { anyOf: [link, { type: "null" }], default: null },
      },
    },
  },
};

test("a new form holds the defaults, and a start for what is required", () => {
  expect(withDefaults(root, root, {})).toEqual({
    mode: "fast",
    commands: [""],
    level: 6,
    link: { loss: 0, next: null },
  });
});

test("given values are kept, even those that the schema does not know", () => {
  const given = { level: 0, old: 1, link: { next: { loss: 0.5 } } };
  expect(withDefaults(root, root, given)).toMatchObject({
    level: 0,
    old: 1,
    link: { loss: 0, next: { loss: 0.5, next: null } },
  });
});

test("a schema that refers to itself opens one level at a time", () => {
  expect(blankValue(link, root)).toEqual({ loss: 0, next: null });
});

test.each<[Schema, string]>([
  [{ type: "string", format: "file" }, "file"],
  [{ type: ["string", "null"] }, "optional"],
  [{ anyOf: [{ type: "string" }, { type: "integer" }] }, "scalar"],
  [{ anyOf: [{ type: "string" }, { type: "array" }] }, "json"],
  [{ type: "array", prefixItems: [{ type: "integer" }] }, "json"],
  [{ const: "only" }, "choice"],
  [{}, "json"],
])("%j gets a %s field", (schema, kind) => {
  expect(shapeOf(schema).kind).toBe(kind);
});

test("a dotted key reaches through objects, optional values and mappings", () => {
  const keys = ["link.next.loss", "env.LEVEL", "link.nothing", "name.inside"];
  expect(keys.map((key) => schemaAt(root, key).type)).toEqual([
    "number",
    "string",
    undefined,
    undefined,
  ]);
  expect(describeBounds(schemaAt(root, "level"))).toBe("A whole number, at least 1, below 10.");
});

test("a problem stays at its field until that field changes", () => {
  const problems = [
    { path: ["matrix", "level", 1], line: null, message: "Too big.", fix: "Mend." },
  ];
  expect(messageAt(problems, ["matrix", "level"])).toBe("Too big. Mend.");
  expect(messageAt(problems, ["matrix"], "own")).toBeUndefined();
  const sent = { matrix: { level: [1, 30] } };
  expect(unmended(problems, sent, { matrix: { level: [2, 30] } })).toEqual(problems);
  expect(unmended(problems, sent, { matrix: {} })).toEqual([]);
});
