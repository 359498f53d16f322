// SPDX-License-Identifier: Apache-2.0
/** What an experiment added to a board's trace: lanes of intervals, and observed power. */
import { queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { Attempt, RunDetail, TraceInfo, TraceListing } from "../api/generated";
import { intervalsOf } from "../timeline/intervals/model";
import { traceQueries } from "./queries";

/** A series of power as software saw it. It is a trace of its own, with this id. */
export type Series = { id: number; name: string };

export type Companions = {
  /** The board's own trace, if it has a meter. */
  traceId?: number;
  lanesId?: number;
  series: Series[];
};

export const NO_COMPANIONS: Companions = { series: [] };

const seriesName = (file: string) => file.replace(/\.observed\.trace$/, "");

export function companionsOf(attempt: Attempt | undefined, board: string | null): Companions {
  const own = attempt?.artifacts.filter((artifact) => artifact.board === board) ?? [];
  return {
    traceId: own.find(({ kind }) => kind === "trace")?.id,
    lanesId: own.find(({ kind }) => kind === "lanes")?.id,
    series: own
      .filter(({ kind }) => kind === "observed")
      .map(({ id, name }) => ({ id, name: seriesName(name) })),
  };
}

export function companionsIn(detail: RunDetail | undefined, { run }: TraceListing): Companions {
  const attempt = detail?.attempts.find(({ number }) => number === run?.attempt);
  return companionsOf(attempt, run?.board ?? null);
}

export function useIntervals(artifact_id: number | undefined) {
  const params = { path: { artifact_id: artifact_id ?? 0 } };
  return useQuery(
    queryOptions({
      queryKey: ["lanes", artifact_id],
      queryFn: async () =>
        intervalsOf(await unwrap(api.GET("/api/lanes/{artifact_id}", { params }))),
      enabled: artifact_id !== undefined,
      staleTime: Infinity,
      structuralSharing: false,
      gcTime: 0,
    }),
  );
}

export type Observed = Series & { info: TraceInfo };

/** Those of the series that have loaded, and the first error of any other. */
export function useObserved(series: Series[]) {
  return useQueries({
    queries: series.map(({ id }) => traceQueries.info(id)),
    combine: (results) => ({
      observed: series.flatMap((each, at): Observed[] => {
        const info = results[at]?.data;
        return info ? [{ ...each, info }] : [];
      }),
      error: results.find(({ error, data }) => error && !data)?.error,
    }),
  });
}

/** The rail beside which it stands. One that the board's trace lacks is the whole board. */
export const railOf = ({ info }: Observed) => info.header.channels[0]?.rail ?? "";
