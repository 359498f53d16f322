// SPDX-License-Identifier: Apache-2.0

export type Matrix = Record<string, unknown[]>;

/** A sweep as the lab gives it back, with every value in a list. */
export type Cells = {
  repeats: number;
  matrix: Matrix;
  cases: Matrix[];
  exclude: Matrix[];
};

const orOne = (cases: Matrix[]) => (cases.length > 0 ? cases : [{}]);

/** Before any is excluded. Only the lab says how many are left. */
export function mostRuns({ matrix, cases, repeats }: Cells): number {
  const size = (each: Matrix) => Object.values(each).reduce((n, values) => n * values.length, 1);
  return repeats * orOne(cases).reduce((cells, each) => cells + size({ ...each, ...matrix }), 0);
}

export function sweptKeys({ matrix, cases }: Cells): string[] {
  return [...new Set([...cases, matrix].flatMap(Object.keys))];
}
