// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData, type QueryKey, queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "./client";
import type { Change, RunState } from "./generated";

export const PAGE_SIZE = 25;

type Topic = Change["topic"];

/** The key of a query that is fetched again when the lab announces such a topic, and this id. */
export function liveKey(topic: Topic | Topic[], id: number | null, ...rest: unknown[]): QueryKey {
  return [topic, id, ...rest];
}

export function read<T>(queryKey: QueryKey, request: () => Parameters<typeof unwrap<T>>[0]) {
  return queryOptions({ queryKey, queryFn: () => unwrap(request()) });
}

export function paging(page: number) {
  return { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
}

export const queries = {
  account: () => read(["account"], () => api.GET("/api/session")),
  tokens: () => ({ ...read(["tokens"], () => api.GET("/api/tokens")), staleTime: 0 }),
  boards: () => read(liveKey("boards", null), () => api.GET("/api/boards")),
  power: () => read(liveKey("power", null), () => api.GET("/api/power")),
  images: () => read(liveKey("images", null), () => api.GET("/api/images")),
  importLimits: () => read(["import limits"], () => api.GET("/api/imports/limits")),
  templates: () => read(liveKey("catalog", null, "templates"), () => api.GET("/api/templates")),
  experiments: () =>
    read(liveKey("catalog", null, "experiments"), () => api.GET("/api/experiments")),
  campaigns: (page: number) => ({
    ...read(liveKey("campaigns", null, page), () =>
      api.GET("/api/campaigns", { params: { query: paging(page) } }),
    ),
    placeholderData: keepPreviousData,
  }),
  campaign: (campaign_id: number) =>
    read(liveKey("campaigns", campaign_id), () =>
      api.GET("/api/campaigns/{campaign_id}", { params: { path: { campaign_id } } }),
    ),
  runs: (campaign_id: number, page: number, state?: RunState) => ({
    ...read(liveKey("campaigns", campaign_id, "runs", page, state), () =>
      api.GET("/api/campaigns/{campaign_id}/runs", {
        params: { path: { campaign_id }, query: { ...paging(page), state } },
      }),
    ),
    placeholderData: keepPreviousData,
  }),
  run: (run_id: number) =>
    read(liveKey("runs", run_id), () =>
      api.GET("/api/runs/{run_id}", { params: { path: { run_id } } }),
    ),
};
