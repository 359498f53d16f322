// SPDX-License-Identifier: Apache-2.0
import type { ApiError, Problem } from "./generated";

const MAX_PROBLEMS = 10;

/** A request that failed. The status is null if no answer came. */
export class LabError extends Error {
  readonly status: number | null;
  readonly problems: Problem[] = [];
  readonly requestId: string | null = null;

  constructor(status: number | null, body?: unknown) {
    super(
      status === null
        ? "The lab does not answer. Check that it is running."
        : `The lab answered with status ${status}.`,
    );
    this.status = status;
    if (isApiError(body)) {
      this.message = body.message;
      this.problems = body.problems;
      this.requestId = body.request_id;
    }
  }
}

function isApiError(body: unknown): body is ApiError {
  return typeof body === "object" && body !== null && "request_id" in body;
}

export function hasStatus(error: unknown, status: number | null): error is LabError {
  return error instanceof LabError && error.status === status;
}

export function problemsOf(error: unknown): Problem[] {
  return error instanceof LabError ? error.problems : [];
}

export function faultAndFix(problem: Problem): string {
  return `${problem.message} ${problem.fix}`;
}

export function describeProblem(problem: Problem): string {
  const field = problem.path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
    .join("")
    .replace(/^\./, "");
  const place = [problem.line && `Line ${problem.line}`, field].filter(Boolean).join(", ");
  return place ? `${place}: ${faultAndFix(problem)}` : faultAndFix(problem);
}

/** Any failure in a user's words, a line for each problem, with the id to look up in the log. */
export function describeError(error: unknown): { message: string; requestId: string | null } {
  if (!(error instanceof LabError)) {
    return { message: error instanceof Error ? error.message : String(error), requestId: null };
  }
  const lines = error.problems.slice(0, MAX_PROBLEMS).map(describeProblem);
  const untold = error.problems.length - lines.length;
  const message =
    [...lines, ...(untold ? [`And ${untold} more.`] : [])].join("\n") || error.message;
  return { message, requestId: error.requestId };
}
