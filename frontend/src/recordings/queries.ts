// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData } from "@tanstack/react-query";
import { api, unwrap, withTuples } from "../api/client";
import { liveKey, paging, read } from "../api/queries";
import type { Filter } from "./address";
import type { SpanKind, Statistics } from "./types";

const BASE = "/api/recordings/{recording_id}";

export type DiffQuestion = { a: number; b: number; ignore?: string[]; exact?: boolean };
type Rows = { offset: number; limit: number };

const at = (recording_id: number) => ({ path: { recording_id } });
const asking = <Q>(id: number, query: Q) => ({ params: { ...at(id), query } });
const comparing = <Q>({ a, b, ...options }: DiffQuestion, query: Q) => ({
  params: { path: { recording_id: a, other_id: b }, query: { ...options, ...query } },
});

/** A recording never changes, but another may take its id, or a map name its registers. */
function about<T>(key: unknown[], request: Parameters<typeof read<T>>[1]) {
  return { ...read(["recording", ...key], request), gcTime: 0 };
}

export const recordingQueries = {
  list: (page: number) => ({
    ...read(liveKey("recordings", null, page), () =>
      api.GET("/api/recordings", { params: { query: paging(page) } }),
    ),
    placeholderData: keepPreviousData,
  }),
  ofCampaign: (campaign_id: number, page: number) => ({
    ...read(liveKey("campaigns", campaign_id, "recordings", page), () =>
      api.GET("/api/campaigns/{campaign_id}/recordings", {
        params: { path: { campaign_id }, query: paging(page) },
      }),
    ),
    placeholderData: keepPreviousData,
  }),
  listing: (id: number) => about([id], () => api.GET(BASE, { params: at(id) })),
  matches: (id: number, filter: Filter, text: string) =>
    about([id, filter, text], () => api.GET(`${BASE}/search`, asking(id, { ...filter, text }))),
  spans: (id: number, kind: SpanKind, page: number) => ({
    ...about([id, "spans", kind, page], () =>
      api.GET(`${BASE}/spans`, asking(id, { kind, ...paging(page) })),
    ),
    placeholderData: keepPreviousData,
  }),
  span: (recording_id: number, span_id: number) =>
    about([recording_id, "span", span_id], () =>
      api.GET(`${BASE}/spans/{span_id}`, { params: { path: { recording_id, span_id } } }),
    ),
  lanes: (id: number) =>
    about([id, "lanes"], () => api.GET(`${BASE}/timeline`, asking(id, { pixels: 1 }))),
  statistics: (id: number) =>
    about([id, "statistics"], () =>
      withTuples<Statistics>(api.GET(`${BASE}/statistics`, { params: at(id) })),
    ),
  addressSpace: (id: number) =>
    about([id, "memory"], () => api.GET(`${BASE}/address-space`, { params: at(id) })),
  template: (id: number) =>
    about([id, "template"], () => api.GET(`${BASE}/template`, { params: at(id) })),
  verdict: (id: number) =>
    about([id, "verdict"], () => api.GET(`${BASE}/verdict`, { params: at(id) })),
  diff: (question: DiffQuestion) =>
    about(["diff", question], () => api.GET(`${BASE}/diff/{other_id}`, comparing(question, {}))),
  signingKey: () => read(["signing key"], () => api.GET("/api/signing-key")),
  devices: () => read(liveKey("devices", null), () => api.GET("/api/devices")),
  device: (name: string) =>
    about(["device", name], () => api.GET("/api/devices/{name}", { params: { path: { name } } })),
};

/** What is asked too often to keep every answer. */
export const ask = {
  events: ({ id, filter }: { id: number; filter: Filter }, rows: Rows) =>
    unwrap(api.GET(`${BASE}/events`, asking(id, { ...filter, ...rows }))),
  position: (id: number, filter: Filter, index: number) =>
    unwrap(api.GET(`${BASE}/position`, asking(id, { ...filter, index }))),
  search: (id: number, filter: Filter, from: { text: string; start: number; backwards: boolean }) =>
    unwrap(api.GET(`${BASE}/search`, asking(id, { ...filter, ...from }))),
  event: ({ id, index }: { id: number; index: number }) =>
    unwrap(api.GET(`${BASE}/events/{index}`, { params: { path: { recording_id: id, index } } })),
  timeline: ({ id, ...view }: { id: number; start: number; end: number; pixels: number }) =>
    unwrap(api.GET(`${BASE}/timeline`, asking(id, view))),
  memory: (id: number, range: { address: string; size: number; at?: number }) =>
    unwrap(api.GET(`${BASE}/memory`, asking(id, range))),
  diffRows: (question: DiffQuestion, rows: Rows) =>
    unwrap(api.GET(`${BASE}/diff/{other_id}/rows`, comparing(question, rows))),
};
