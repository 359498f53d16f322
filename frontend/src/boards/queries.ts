// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../api/client";
import { liveKey, read } from "../api/queries";

const HISTORY_REFRESH_MS = 20_000;

export const pathOf = (name: string) => ({ path: { name } });

export const boardQueries = {
  one: (name: string) =>
    read(liveKey("boards", null, name), () =>
      api.GET("/api/boards/{name}", { params: pathOf(name) }),
    ),
  reservations: (name: string) =>
    read(liveKey("reservations", null, name), () =>
      api.GET("/api/boards/{name}/reservations", { params: pathOf(name) }),
    ),
  checks: (name: string) =>
    read(liveKey("checks", null, name), () =>
      api.GET("/api/boards/{name}/checks", { params: pathOf(name) }),
    ),
  history: (name: string, hours: number) => ({
    ...read(["board history", name, hours], () =>
      api.GET("/api/boards/{name}/history", { params: { ...pathOf(name), query: { hours } } }),
    ),
    staleTime: 0,
    refetchInterval: HISTORY_REFRESH_MS,
    placeholderData: keepPreviousData,
  }),
};
