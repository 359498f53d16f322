// SPDX-License-Identifier: Apache-2.0
import { defaultParseSearch, defaultStringifySearch } from "@tanstack/react-router";
import fc from "fast-check";
import { expect, test } from "vitest";
import { searchOf } from "../shell/search";
import { EXHIBIT_QUERY } from "./address";
import { BLANK, type Exhibit, exhibitIn, searchFor } from "./exhibit";

const read = searchOf(EXHIBIT_QUERY);
const SUGGESTED: Exhibit = { ...BLANK, metrics: ["time"], rows: ["method"] };

test("an exhibit comes back from its URL, whatever its text", () => {
  const text = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom("1.10", "true", "null", "[1]", '"a"'),
  );
  fc.assert(
    fc.property(text, text, (a, b) => {
      const exhibit: Exhibit = {
        ...BLANK,
        kind: "line",
        title: a,
        metrics: [b],
        where: { [a]: [b, 9, "9", null, [1, 2], false] },
        baseline: { where: { [b]: null }, relation: "points" },
        intervals: false,
        decimals: 0,
        labels: { [a]: b },
        references: [{ axis: "x", value: 0, label: a }],
        marker: b,
        span_s: [-1, 0],
      };
      const url = defaultStringifySearch(searchFor(exhibit));
      expect(exhibitIn(read(defaultParseSearch(url)), SUGGESTED)).toEqual(exhibit);
    }),
  );
});

test("the suggestion fills only a URL that names no kind", () => {
  expect(exhibitIn({ statistic: "p95" }, SUGGESTED)).toEqual({ ...SUGGESTED, statistic: "p95" });
  expect(exhibitIn({ kind: "table" }, SUGGESTED)).toEqual(BLANK);
});

test("a mangled URL still gives each field its type", () => {
  const fields = Object.fromEntries(Object.keys(BLANK).map((field) => [field, fc.jsonValue()]));
  fc.assert(
    fc.property(fc.record(fields), (search) => {
      const { metrics, where, references, labels, baseline } = exhibitIn(read(search), null);
      const texts = [...metrics, ...Object.values(labels), ...references.map(({ label }) => label)];
      expect(texts.every((text) => typeof text === "string")).toBe(true);
      expect(Object.values(where).every(Array.isArray)).toBe(true);
      expect(baseline === null || typeof baseline.where === "object").toBe(true);
    }),
  );
});
