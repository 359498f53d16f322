// SPDX-License-Identifier: Apache-2.0
import { useMutation } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import { liveKey, read } from "../api/queries";

const BASE = "/api/campaigns/{campaign_id}";

export type Cell = Record<string, unknown>;

export const coverageQueries = {
  coverage: (campaign_id: number) =>
    read(liveKey("campaigns", campaign_id, "coverage"), () =>
      api.GET(`${BASE}/coverage`, { params: { path: { campaign_id } } }),
    ),
  request: (campaign_id: number, text: string) =>
    read(liveKey("campaigns", campaign_id, "coverage", text), () =>
      api.GET(`${BASE}/coverage/request`, { params: { path: { campaign_id }, query: { text } } }),
    ),
};

export function useAddCell(campaign_id: number) {
  const params = { path: { campaign_id } };
  return useMutation({
    mutationFn: (cell: Cell) => unwrap(api.POST(`${BASE}/extend`, { params, body: { cell } })),
  });
}
