// SPDX-License-Identifier: Apache-2.0
import { api, withTuples } from "../api/client";
import type { Answer, Dataset, ExhibitInput, Item, Source } from "../api/generated";
import { liveKey, read } from "../api/queries";

/** The runs that an exhibit is drawn from. */
export type Runs = {
  source: Source;
  /** This lab's campaigns that they belong to. There are none if they are another lab's. */
  campaigns: number[];
  frozenAt?: string;
};

export const liveRuns = (campaigns: number[]): Runs => ({ source: { campaigns }, campaigns });

export function frozenRuns({ id, campaigns, frozen_at }: Item): Runs {
  return { source: { item: id }, campaigns, frozenAt: frozen_at };
}

/** Frozen runs change only by being frozen anew, so the lab's news never concerns them. */
function keyOf({ source, campaigns, frozenAt }: Runs, ...rest: unknown[]) {
  if (source.item) return ["frozen", source.item, frozenAt, ...rest];
  const only = campaigns.length === 1 ? campaigns[0] : undefined;
  return liveKey("campaigns", only ?? null, campaigns, ...rest);
}

export const resultQueries = {
  survey: (runs: Runs) =>
    read(keyOf(runs, "survey"), () => api.POST("/api/results/survey", { body: runs.source })),
  answer: (runs: Runs, exhibit: ExhibitInput) => ({
    ...read(keyOf(runs, "answer", exhibit), () =>
      withTuples<Answer>(
        api.POST("/api/results/answer", { body: { source: runs.source, exhibit } }),
      ),
    ),
    // Each step of exploring leaves one behind, and a large one is megabytes.
    gcTime: 30_000,
  }),
  records: (runs: Runs, ids: number[]) =>
    read(keyOf(runs, "records", ids), () =>
      withTuples<Dataset>(
        api.POST("/api/results/runs", { body: { source: runs.source, runs: ids } }),
      ),
    ),
};
