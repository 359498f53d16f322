// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../api/client";
import { liveKey, paging, read } from "../api/queries";

export const buildQueries = {
  recipes: () => read(liveKey("builds", null, "recipes"), () => api.GET("/api/recipes")),
  builds: (page: number) => ({
    ...read(liveKey("builds", null, page), () =>
      api.GET("/api/builds", { params: { query: paging(page) } }),
    ),
    placeholderData: keepPreviousData,
  }),
  build: (build_id: number) =>
    read(liveKey("builds", build_id), () =>
      api.GET("/api/builds/{build_id}", { params: { path: { build_id } } }),
    ),
};
