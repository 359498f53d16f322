// SPDX-License-Identifier: Apache-2.0
import { hashKey, keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import type { TraceInfo } from "../api/generated";
import { liveKey } from "../api/queries";
import type { Range } from "./viewport";

export function useTraceInfo(artifact_id: number) {
  return useQuery({
    queryKey: liveKey("artifacts", artifact_id, "trace"),
    queryFn: () =>
      unwrap(api.GET("/api/traces/{artifact_id}", { params: { path: { artifact_id } } })),
  });
}

/** One request is in flight at a time, and only the newest question waits behind it. */
function useNewest<Q, A>(topic: string, wanted: Q, ask: (question: Q) => Promise<A>) {
  const [asked, setAsked] = useState(wanted);
  const query = useQuery({
    queryKey: [topic, asked],
    queryFn: () => ask(asked),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  if (!query.isFetching && hashKey([asked]) !== hashKey([wanted])) setAsked(wanted);
  return query;
}

function paramsFor(artifact_id: number, { start, end }: Range) {
  return { path: { artifact_id }, query: { start_ns: start, end_ns: end } };
}

export function useTraceView(traceId: number, range: Range, pixels: number) {
  const { path, query } = paramsFor(traceId, range);
  return useNewest("trace view", { path, query: { ...query, pixels } }, async (params) => ({
    view: await unwrap(api.GET("/api/traces/{artifact_id}/view", { params })),
    range: { start: params.query.start_ns, end: params.query.end_ns },
  }));
}

export function useWindowStats(traceId: number, range: Range) {
  return useNewest("trace window", paramsFor(traceId, range), (params) =>
    unwrap(api.GET("/api/traces/{artifact_id}/window", { params })),
  );
}

/** Measured again only when another phase has ended and its samples have all arrived. */
export function usePhaseStats(artifact_id: number, { phases, end_ns, finished }: TraceInfo) {
  const whole = phases.filter((phase) => (phase.end_ns ?? Infinity) <= (end_ns ?? 0)).length;
  return useNewest("trace phases", { artifact_id, whole, finished }, () =>
    unwrap(api.GET("/api/traces/{artifact_id}/phases", { params: { path: { artifact_id } } })),
  );
}
