// SPDX-License-Identifier: Apache-2.0
import { hashKey, keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

/** One request is in flight at a time, and only the newest question waits behind it. */
export function useNewest<Q, A>(topic: string, wanted: Q | null, ask: (question: Q) => Promise<A>) {
  const [asked, setAsked] = useState(wanted);
  const query = useQuery({
    queryKey: [topic, asked],
    queryFn: () => ask(asked as Q),
    enabled: asked !== null,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  if (!query.isFetching && hashKey([asked]) !== hashKey([wanted])) setAsked(wanted);
  return query;
}
