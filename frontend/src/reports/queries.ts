// SPDX-License-Identifier: Apache-2.0
import { keepPreviousData, useMutation, useQueryClient } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { NewItem } from "../api/generated";
import { liveKey, paging, read } from "../api/queries";

/** Whether a report has news turns on campaigns, so it is asked again whenever it comes into view. */
const ALWAYS_ASK = { staleTime: 0 };

const OFFERED = 200;

export const reportQueries = {
  page: (page: number) => ({
    ...read(liveKey("reports", null, page), () =>
      api.GET("/api/reports", { params: { query: paging(page) } }),
    ),
    ...ALWAYS_ASK,
    placeholderData: keepPreviousData,
  }),
  recent: () =>
    read(liveKey("reports", null, "recent"), () =>
      api.GET("/api/reports", { params: { query: { limit: OFFERED } } }),
    ),
  one: (report_id: number) => ({
    ...read(liveKey("reports", report_id), () =>
      api.GET("/api/reports/{report_id}", { params: { path: { report_id } } }),
    ),
    ...ALWAYS_ASK,
  }),
};

export const ITEM_PATH = "/api/reports/{report_id}/items/{item_id}";

export function replaceItem(report_id: number, item_id: number, body: NewItem) {
  return unwrap(api.PUT(ITEM_PATH, { params: { path: { report_id, item_id } }, body }));
}

/** A change that is done once the page shows it, so that no old number lingers after it. */
export function useReportChange<T, V = void>(change: (variables: V) => Promise<T>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess: () => client.invalidateQueries({ queryKey: ["reports"] }),
  });
}
