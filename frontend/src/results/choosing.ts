// SPDX-License-Identifier: Apache-2.0
import type { RunChoice } from "../api/generated";

const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** What a factor's menu offers. */
export function valuesOf(choices: RunChoice[], factor: number): string[] {
  return [...new Set(choices.flatMap(({ values }) => values[factor] ?? []))].sort(naturally);
}

/** Not every combination was run, so this is the first of those with the value that change least. */
export function nearest(choices: RunChoice[], from: RunChoice, factor: number, value: string) {
  const changes = ({ values }: RunChoice) =>
    values.filter((each, at) => each !== from.values[at]).length;
  const having = choices.filter(({ values }) => values[factor] === value);
  return having.sort((a, b) => changes(a) - changes(b))[0] ?? from;
}
