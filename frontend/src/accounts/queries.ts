// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import { paging } from "../api/queries";

/** The lab announces no change to these, so each visit fetches them again. */
function fresh<T>(queryKey: unknown[], request: () => Parameters<typeof unwrap<T>>[0]) {
  return queryOptions({ queryKey, queryFn: () => unwrap(request()), staleTime: 0 });
}

type AuditFilter = { user?: string; text?: string; refused?: boolean };

export const accountQueries = {
  sessions: () => fresh(["sessions"], () => api.GET("/api/sessions")),
  workerTokens: () => fresh(["worker tokens"], () => api.GET("/api/worker-tokens")),
  users: () => fresh(["users"], () => api.GET("/api/users")),
  audit: (page: number, filter: AuditFilter) => ({
    ...fresh(["audit", page, filter], () =>
      api.GET("/api/audit", { params: { query: { ...paging(page), ...filter } } }),
    ),
    placeholderData: keepPreviousData,
  }),
};
