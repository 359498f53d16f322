// SPDX-License-Identifier: Apache-2.0
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus } from "./errors";
import { queries } from "./queries";

export function createQueryClient(onSessionEnded: () => void): QueryClient {
  const onError = (error: unknown) => {
    if (hasStatus(error, 401) && client.getQueryData(queries.account().queryKey)) onSessionEnded();
  };
  const client: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    // A lab on this machine answers even when the browser thinks that it is offline.
    defaultOptions: {
      queries: {
        networkMode: "always",
        // The lab says when something has changed, so nothing goes stale by age.
        staleTime: Number.POSITIVE_INFINITY,
        retry: (failures, error) => failures < 1 && hasStatus(error, null),
      },
      mutations: { networkMode: "always" },
    },
  });
  return client;
}
