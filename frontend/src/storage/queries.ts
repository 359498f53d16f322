// SPDX-License-Identifier: Apache-2.0
import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import { liveKey } from "../api/queries";

export const storageQueries = {
  // The lab announces neither of these two, so each page that shows one asks afresh.
  storage: () =>
    queryOptions({
      queryKey: ["storage"],
      queryFn: () => unwrap(api.GET("/api/storage")),
      staleTime: 0,
      refetchOnWindowFocus: false,
    }),
  pins: () =>
    queryOptions({ queryKey: ["pins"], queryFn: () => unwrap(api.GET("/api/pins")), staleTime: 0 }),
  removed: (campaign_id: number, attempt_id?: number) =>
    queryOptions({
      queryKey: liveKey("campaigns", campaign_id, "removed", attempt_id),
      queryFn: () =>
        unwrap(
          api.GET("/api/removed-artifacts", {
            params: { query: { campaign_id, attempt_id, limit: 10 } },
          }),
        ),
    }),
};
