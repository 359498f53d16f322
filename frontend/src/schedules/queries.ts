// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import { liveKey, paging } from "../api/queries";

export const pathOf = (schedule_id: number) => ({ path: { schedule_id } });

export const scheduleQueries = {
  all: () =>
    queryOptions({
      queryKey: liveKey("schedules", null),
      queryFn: () => unwrap(api.GET("/api/schedules")),
    }),
  one: (id: number) =>
    queryOptions({
      queryKey: liveKey("schedules", id),
      queryFn: () => unwrap(api.GET("/api/schedules/{schedule_id}", { params: pathOf(id) })),
    }),
  firings: (id: number, page: number) => {
    const params = { ...pathOf(id), query: paging(page) };
    return queryOptions({
      queryKey: liveKey("schedules", id, "firings", page),
      queryFn: () => unwrap(api.GET("/api/schedules/{schedule_id}/firings", { params })),
      placeholderData: keepPreviousData,
    });
  },
  webhook: () =>
    queryOptions({
      queryKey: liveKey("schedules", null, "webhook"),
      queryFn: () => unwrap(api.GET("/api/webhook")),
    }),
};
