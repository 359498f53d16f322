// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { TraceHeader, TraceInfo } from "../api/generated";
import { liveKey, paging } from "../api/queries";
import { useNewest } from "../api/useNewest";
import type { Range } from "../timeline/viewport";
import type { Baseline } from "./address";

const at = (artifact_id: number) => ({ path: { artifact_id } });

export const traceQueries = {
  list: (page: number, imported?: boolean) =>
    queryOptions({
      queryKey: liveKey("traces", null, "list", page, imported),
      queryFn: () =>
        unwrap(api.GET("/api/traces", { params: { query: { ...paging(page), imported } } })),
      placeholderData: keepPreviousData,
    }),
  listing: (id: number) =>
    queryOptions({
      queryKey: liveKey("traces", id),
      queryFn: () => unwrap(api.GET("/api/traces/{artifact_id}/listing", { params: at(id) })),
      // An import never changes, and asking after one that was just deleted would fail.
      enabled: ({ state: { data } }) => data?.run !== null,
      gcTime: 0,
      // The first samples are announced for the artifact, and not for the list.
      refetchInterval: ({ state: { data } }) => (data?.live && data.size === 0 ? 1000 : false),
    }),
  info: (id: number) =>
    queryOptions({
      queryKey: liveKey("artifacts", id, "trace"),
      queryFn: () => unwrap(api.GET("/api/traces/{artifact_id}", { params: at(id) })),
      // Another trace may take a deleted one's id.
      gcTime: 0,
    }),
};

export function spanQuery({ start, end }: Range) {
  return { start_ns: start, end_ns: end };
}

function idleQuery(idle: Baseline) {
  if (idle === null) return {};
  return typeof idle === "string" ? { idle } : { idle_start_ns: idle.start, idle_end_ns: idle.end };
}

const MOST_BUCKETS = 24_000;

/** With very many series, buckets are wider than pixels, so that zooming stays quick. */
export function affordable(pixels: number, headers: TraceHeader[]): number {
  const series = headers.reduce((sum, { channels }) => sum + channels.length + 1, 0);
  return Math.min(pixels, Math.max(Math.ceil(pixels / 4), Math.floor(MOST_BUCKETS / series)));
}

export function fetchView(id: number, range: Range, pixels: number) {
  const params = { ...at(id), query: { ...spanQuery(range), pixels } };
  return unwrap(api.GET("/api/traces/{artifact_id}/view", { params }));
}

/** It waits until the pixels are known. */
export function useTraceView(id: number, range: Range, pixels: number) {
  return useNewest("trace view", pixels ? { id, range, pixels } : null, async (asked) => ({
    view: await fetchView(asked.id, asked.range, asked.pixels),
    range: asked.range,
  }));
}

/** Several traces' views of one range, by their ids. */
export function useTraceViews(ids: number[], range: Range, pixels: number) {
  const wanted = pixels && ids.length > 0 ? { ids, range, pixels } : null;
  return useNewest("trace views", wanted, (asked) =>
    byId(asked.ids, (id) => fetchView(id, asked.range, asked.pixels)),
  );
}

/** Several traces' figures for one range, by their ids. */
export function useWindows(ids: number[], range: Range) {
  return useNewest("trace windows", { ids, query: spanQuery(range) }, ({ ids, query }) =>
    byId(ids, (id) =>
      unwrap(api.GET("/api/traces/{artifact_id}/window", { params: { ...at(id), query } })),
    ),
  );
}

async function byId<T>(ids: number[], fetch: (id: number) => Promise<T>) {
  return new Map(await Promise.all(ids.map(async (id) => [id, await fetch(id)] as const)));
}

/** The trace that is measured, and the baseline that its net figures leave out. */
export type Gauge = { id: number; info: TraceInfo; idle: Baseline };

/** Changes when a phase has ended and its samples have all arrived, or the clocks are realigned. */
function progressOf({ phases, end_ns, finished, notes }: TraceInfo) {
  const whole = phases.filter((phase) => (phase.end_ns ?? Infinity) <= (end_ns ?? 0)).length;
  return [whole, finished, notes.alignment];
}

function questionFor<Q>({ id, info, idle }: Gauge, query: Q) {
  return {
    params: { ...at(id), query: { ...idleQuery(idle), ...query } },
    progress: progressOf(info),
  };
}

/** The phase that has just this range, as the route for occurrences finds it. */
function occurrenceAt({ phases }: TraceInfo, { start, end }: Range) {
  const phase = phases.find(({ start_ns, end_ns }) => start_ns === start && end_ns === end);
  if (!phase) return null;
  const alike = phases.filter(({ name, end_ns }) => name === phase.name && end_ns !== null);
  return { name: phase.name, offset: alike.indexOf(phase), limit: 1 };
}

/** A selected phase is measured as a phase, or selecting it would get round its refusal. */
export function useRangeFigures(gauge: Gauge, selection: Range | null, visible: Range) {
  const range = selection ?? visible;
  const occurrence = selection && occurrenceAt(gauge.info, selection);
  const question = {
    span: questionFor(gauge, spanQuery(range)),
    phase: occurrence && questionFor(gauge, occurrence).params,
    arrived: Math.min(range.end, gauge.info.end_ns ?? 0),
  };
  return useNewest("trace window", question, async ({ span: { params }, phase }) => {
    const listed =
      phase && (await unwrap(api.GET("/api/traces/{artifact_id}/occurrences", { params: phase })));
    return listed?.items[0] ?? unwrap(api.GET("/api/traces/{artifact_id}/window", { params }));
  });
}

export function usePhaseFigures(gauge: Gauge) {
  return useNewest("trace phases", questionFor(gauge, {}), ({ params }) =>
    unwrap(api.GET("/api/traces/{artifact_id}/phases", { params })),
  );
}

export function useOccurrences(gauge: Gauge, name: string, page: number) {
  const question = questionFor(gauge, { name, ...paging(page) });
  return useNewest("trace occurrences", question, ({ params }) =>
    unwrap(api.GET("/api/traces/{artifact_id}/occurrences", { params })),
  );
}
