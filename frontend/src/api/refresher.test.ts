// SPDX-License-Identifier: Apache-2.0
import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { liveKey } from "./queries";
import { Refresher } from "./refresher";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A query that takes a second, and answers with what was true when it began. */
function watchSlowQuery(id: number | null) {
  const client = new QueryClient();
  const lab = { version: 0, requests: 0 };
  const observer = new QueryObserver(client, {
    queryKey: liveKey("runs", id),
    queryFn: () => {
      lab.requests += 1;
      const { version } = lab;
      return new Promise<number>((resolve) => setTimeout(resolve, 1000, version));
    },
  });
  observer.subscribe(() => {});
  return { lab, refresher: new Refresher(client), shown: () => observer.getCurrentResult().data };
}

test("a stream of changes neither starves a slow query nor leaves it stale", async () => {
  const { lab, refresher, shown } = watchSlowQuery(7);
  for (lab.version = 1; lab.version < 20; lab.version++) {
    refresher.apply([{ topic: "runs", id: 7 }]);
    await vi.advanceTimersByTimeAsync(250);
  }
  refresher.apply([{ topic: "runs", id: 7 }]);
  expect(shown()).toBeGreaterThan(10);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(shown()).toBe(20);
  expect(lab.requests).toBe(6);
});

test.each([
  [7, { topic: "runs", id: 8 }, 1],
  [7, { topic: "campaigns", id: 7 }, 1],
  [7, { topic: "runs", id: null }, 2],
  [null, { topic: "runs", id: 8 }, 2],
] as const)("run %s after %j makes %d requests", async (id, change, requests) => {
  const { lab, refresher } = watchSlowQuery(id);
  refresher.apply([change]);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(lab.requests).toBe(requests);
});
