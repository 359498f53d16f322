// SPDX-License-Identifier: Apache-2.0
import { createContext, useContext } from "react";
import { faultAndFix } from "../api/errors";
import type { Problem } from "../api/generated";

export type FieldPath = Problem["path"];

/** What the lab found wrong with the form, for each field to pick its own from. */
export const FormProblems = createContext<Problem[]>([]);

/** A group of fields takes only its own problems. A single field also takes those inside it. */
type Reach = "own" | "within";

export function messageAt(problems: Problem[], path: FieldPath, reach: Reach = "within") {
  const mine = problems.filter(
    (problem) =>
      path.every((step, depth) => problem.path[depth] === step) &&
      (reach === "within" || problem.path.length === path.length),
  );
  return [...new Set(mine.map(faultAndFix))].join(" ") || undefined;
}

export function useProblem(path: FieldPath, reach?: Reach): string | undefined {
  return messageAt(useContext(FormProblems), path, reach);
}

/** The problems whose fields still hold what the lab was sent. */
export function unmended(problems: Problem[], sent: unknown, now: unknown): Problem[] {
  return problems.filter(({ path }) => valueAt(sent, path) === valueAt(now, path));
}

function valueAt(root: unknown, path: FieldPath): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | null)?.[step], root);
}
