// SPDX-License-Identifier: Apache-2.0
import { api, withTuples } from "../api/client";
import type { Answer, Dataset, ExhibitInput, Item, Source } from "../api/generated";
import { liveKey, read } from "../api/queries";

/** The runs that an exhibit is drawn from. */
export type Runs = {
  source: Source;
  /** This lab's campaigns that they belong to. There are none if they are another lab's. */
  campaigns: number[];
};

export const liveRuns = (campaigns: number[]): Runs => ({ source: { campaigns }, campaigns });

export const frozenRuns = ({ id, campaigns }: Item): Runs => ({ source: { item: id }, campaigns });

function keyOf({ campaigns = [], item }: Source, ...rest: unknown[]) {
  if (item) return liveKey("reports", null, "item", item, ...rest);
  return liveKey(
    "campaigns",
    campaigns.length === 1 ? (campaigns[0] as number) : null,
    campaigns,
    ...rest,
  );
}

export const resultQueries = {
  survey: (source: Source) =>
    read(keyOf(source, "survey"), () => api.POST("/api/results/survey", { body: source })),
  answer: (source: Source, exhibit: ExhibitInput) => ({
    ...read(keyOf(source, "answer", exhibit), () =>
      withTuples<Answer>(api.POST("/api/results/answer", { body: { source, exhibit } })),
    ),
    // Each step of exploring leaves one behind, and a large one is megabytes.
    gcTime: 30_000,
  }),
  runs: (source: Source, runs: number[]) =>
    read(keyOf(source, "records", runs), () =>
      withTuples<Dataset>(api.POST("/api/results/runs", { body: { source, runs } })),
    ),
};
