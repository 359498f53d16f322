// SPDX-License-Identifier: Apache-2.0
import type { Query, QueryClient } from "@tanstack/react-query";
import type { Change } from "./generated";

/**
 * Fetches again whatever the lab says has changed. A fetch that is under way is never cancelled,
 * or a steady stream of changes would starve it. One more follows it instead.
 */
export class Refresher {
  readonly stop: () => void;
  private readonly client: QueryClient;
  private readonly owed = new WeakSet<Query>();

  constructor(client: QueryClient) {
    this.client = client;
    this.stop = client.getQueryCache().subscribe(({ query }) => {
      if (query.state.fetchStatus === "idle" && this.owed.delete(query)) {
        // The fetch that has just ended is still tidying up.
        setTimeout(() => this.refresh(query));
      }
    });
  }

  apply(changes: Change[]): void {
    for (const query of this.client.getQueryCache().getAll()) {
      if (changes.some((change) => concerns(change, query))) this.refresh(query);
    }
  }

  everything(): void {
    for (const query of this.client.getQueryCache().getAll()) this.refresh(query);
  }

  private refresh(query: Query): void {
    if (query.state.fetchStatus === "idle") {
      void this.client.invalidateQueries({ queryKey: query.queryKey, exact: true });
    } else {
      this.owed.add(query);
    }
  }
}

function concerns(change: Change, { queryKey: [topic, id] }: Query): boolean {
  return (
    [topic].flat().includes(change.topic) && (id === null || change.id === null || id === change.id)
  );
}
