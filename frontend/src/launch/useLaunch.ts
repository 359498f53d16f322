// SPDX-License-Identifier: Apache-2.0
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "../api/client";
import type { Forecast } from "../api/generated";
import { queries } from "../api/queries";
import type { Draft } from "./draft";

export function forecastOf(body: Draft): Promise<Forecast> {
  return unwrap(api.POST("/api/campaigns/forecast", { body }));
}

/**
 * Launches a campaign, and goes to where it can be watched: its run's page, if it has just one.
 * Several runs start only when `confirmed`. Until then, there is a `forecast` to show.
 */
export function useLaunch() {
  const queryClient = useQueryClient();
  const navigate = useNavigate();
  const launching = useMutation({
    mutationFn: async ({ draft, confirmed }: { draft: Draft; confirmed?: Forecast }) => {
      const forecast = confirmed ?? (await forecastOf(draft));
      if (forecast.runs > 1 && !confirmed) return forecast;
      const { id } = await unwrap(api.POST("/api/campaigns", { body: draft }));
      // The campaign is under way by now, so a failure here must not look like a failed launch.
      const runs = queries.runs(id, 1);
      if (forecast.runs === 1) await queryClient.prefetchQuery(runs);
      const run = queryClient.getQueryData(runs.queryKey)?.items[0];
      if (run) await navigate({ to: "/runs/$id", params: { id: run.id } });
      else await navigate({ to: "/campaigns/$id", params: { id } });
      return null;
    },
    onError: () => window.scrollTo({ top: 0 }),
  });
  const { data, isPending, variables } = launching;
  return { ...launching, forecast: data ?? (isPending ? variables.confirmed : undefined) };
}
