// SPDX-License-Identifier: Apache-2.0
/** Neighbouring rows or columns that share a heading. */
export type Span = { start: number; length: number };

/** The spans of one level of headings. A span ends wherever one at a level above it does. */
export function spansOf(paths: string[][], level: number): Span[] {
  const spans: Span[] = [];
  paths.forEach((path, index) => {
    const last = spans.at(-1);
    const before = paths[index - 1];
    if (last && path.slice(0, level + 1).every((value, at) => value === before?.[at]))
      last.length++;
    else spans.push({ start: index, length: 1 });
  });
  return spans;
}
