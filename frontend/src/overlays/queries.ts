// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { AlignedTrace, Overlay, TraceInfo } from "../api/generated";
import { liveKey } from "../api/queries";
import { useNewest } from "../api/useNewest";
import type { Range } from "../timeline/viewport";
import { fetchView, spanQuery, traceQueries } from "../traces/queries";

export type Member = AlignedTrace & { info: TraceInfo };

/** An overlay, with all that is known of each of its traces. */
export type Lineup = Omit<Overlay, "traces"> & { members: Member[] };

export function useLineup(trace: number[], marker?: string, occurrence?: number) {
  const query = { trace, marker, occurrence };
  return useQuery({
    queryKey: liveKey("traces", null, "overlay", query),
    placeholderData: keepPreviousData,
    gcTime: 0,
    async queryFn({ client }): Promise<Lineup> {
      const { traces, ...overlay } = await unwrap(api.GET("/api/overlay", { params: { query } }));
      const members = traces.map(async (aligned) => ({
        ...aligned,
        info: await client.fetchQuery(traceQueries.info(aligned.trace.id)),
      }));
      return { ...overlay, members: await Promise.all(members) };
    },
  });
}

/** Each trace's view of the same range, counted from its zero. It waits for the pixels. */
export function useOverlayViews({ members }: Lineup, range: Range, pixels: number) {
  const zeros = members.map(({ trace, zero_ns }) => ({ id: trace.id, zero: zero_ns }));
  return useNewest("overlay views", pixels ? { zeros, range, pixels } : null, async (asked) => {
    const { start, end } = asked.range;
    const views = asked.zeros.map(async ({ id, zero }) => ({
      zero,
      view: await fetchView(id, { start: start + zero, end: end + zero }, asked.pixels),
    }));
    return { range: asked.range, views: await Promise.all(views) };
  });
}

export function useDifferences({ members, anchor }: Lineup, range: Range) {
  const query = {
    trace: members.map(({ trace }) => trace.id),
    marker: anchor?.name,
    occurrence: anchor?.occurrence,
    ...spanQuery(range),
  };
  return useNewest("overlay window", { query }, (params) =>
    unwrap(api.GET("/api/overlay/window", { params })),
  );
}
