// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../api/client";
import { liveKey, paging, read } from "../api/queries";

export const pathOf = (schedule_id: number) => ({ path: { schedule_id } });

export const scheduleQueries = {
  all: () => read(liveKey("schedules", null), () => api.GET("/api/schedules")),
  one: (id: number) =>
    read(liveKey("schedules", id), () =>
      api.GET("/api/schedules/{schedule_id}", { params: pathOf(id) }),
    ),
  firings: (id: number, page: number) => ({
    ...read(liveKey("schedules", id, "firings", page), () =>
      api.GET("/api/schedules/{schedule_id}/firings", {
        params: { ...pathOf(id), query: paging(page) },
      }),
    ),
    placeholderData: keepPreviousData,
  }),
  webhook: () => read(liveKey("schedules", null, "webhook"), () => api.GET("/api/webhook")),
};
