// SPDX-License-Identifier: Apache-2.0
import { api } from "../api/client";
import { liveKey, read } from "../api/queries";

export const storageQueries = {
  // The lab announces neither of these two, so each page that shows one asks afresh.
  storage: () => ({
    ...read(["storage"], () => api.GET("/api/storage")),
    staleTime: 0,
    refetchOnWindowFocus: false,
  }),
  pins: () => ({ ...read(["pins"], () => api.GET("/api/pins")), staleTime: 0 }),
  removed: (campaign_id: number, attempt_id?: number) =>
    read(liveKey("campaigns", campaign_id, "removed", attempt_id), () =>
      api.GET("/api/removed-artifacts", {
        params: { query: { campaign_id, attempt_id, limit: 10 } },
      }),
    ),
};
