// SPDX-License-Identifier: Apache-2.0
import type { TraceListing } from "../api/generated";
import { pairTexts } from "../format/values";

/** A run's traces are named for their boards, which does not tell one run's from another's. */
export function titleOf({ name, run, observed }: TraceListing): string {
  if (!run) return name;
  const attempt = run.attempt > 1 ? `, attempt ${run.attempt}` : "";
  const title = `Run ${run.run_id}${attempt}${run.board ? ` on ${run.board}` : ""}`;
  return observed ? `${title}: ${observed}` : title;
}

/** What sets a run apart in its campaign. */
export function settingsOf({ run }: TraceListing): string {
  return run ? [...pairTexts(run.cell), `repeat ${run.repeat}`].join(" · ") : "";
}
