// SPDX-License-Identifier: Apache-2.0
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "../api/client";
import { queries } from "../api/queries";
import type { Draft } from "./draft";
import { runCount } from "./runCount";

/** Launches a campaign, and goes to where it can be watched: its run's page, if it has just one. */
export function useLaunch() {
  const queryClient = useQueryClient();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (body: Draft) => unwrap(api.POST("/api/campaigns", { body })),
    onSuccess: async ({ id, spec }) => {
      // The campaign is under way by now, so a failure here must not look like a failed launch.
      const runs = queries.runs(id, 1);
      if (runCount(spec) === 1) await queryClient.prefetchQuery(runs);
      const run = queryClient.getQueryData(runs.queryKey)?.items[0];
      if (run) await navigate({ to: "/runs/$id", params: { id: run.id } });
      else await navigate({ to: "/campaigns/$id", params: { id } });
    },
    onError: () => window.scrollTo({ top: 0 }),
  });
}
