// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, unwrap } from "../api/client";
import type { LogPage } from "../api/generated";
import { liveKey } from "../api/queries";

/** A page cannot scroll through many more than this. */
const MAX_LINES = 500_000;

/** A log's lines so far. Each fetch asks only for what follows them. */
export function useLog(artifact_id: number) {
  const log = useQuery({
    queryKey: liveKey("artifacts", artifact_id, "log"),
    structuralSharing: false,
    gcTime: 30_000,
    queryFn: async ({ client, queryKey }): Promise<LogPage> => {
      const known = client.getQueryData<LogPage>(queryKey);
      if (known && isCutShort(known)) return known;
      const params = { path: { artifact_id }, query: { offset: known?.next_offset ?? 0 } };
      const page = await unwrap(api.GET("/api/logs/{artifact_id}", { params }));
      return { ...page, lines: known ? known.lines.concat(page.lines) : page.lines };
    },
  });
  const { data, refetch } = log;
  useEffect(() => {
    if (data?.more && !isCutShort(data)) void refetch({ cancelRefetch: false });
  }, [data, refetch]);
  return log;
}

export function isCutShort(log: LogPage): boolean {
  return log.lines.length >= MAX_LINES;
}
