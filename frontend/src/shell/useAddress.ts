// SPDX-License-Identifier: Apache-2.0
import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useEffectEvent, useState } from "react";

const SETTLE_MS = 200;

/** What a page shows, which lives in its URL. */
export type Address<T> = {
  view: T;
  /** A step that Back undoes. */
  go: (change: T) => void;
  /** A part of a gesture, which leaves nothing in the history. */
  move: (change: T) => void;
};

type Navigate<T> = (to: {
  search: (view: T) => T;
  replace: boolean;
  resetScroll: boolean;
}) => Promise<void>;

/** A move shows at once but reaches the URL at rest: browsers limit how often a URL may change. */
export function useAddress<T extends object>(kept: T, navigate: Navigate<T>): Address<T> {
  const [ahead, setAhead] = useState<{ change: T; resting: boolean }>();

  async function keep(change: T, replace: boolean) {
    await navigate({ search: (view) => ({ ...view, ...change }), replace, resetScroll: false });
    setAhead((now) => (now?.change === change ? undefined : now));
  }
  const settle = useEffectEvent((change: T) => keep(change, true));
  useEffect(() => {
    if (!ahead?.resting) return;
    // A page stays until the next one has loaded, and must not pull the user back meanwhile.
    const { pathname } = location;
    const settling = setTimeout(
      () => location.pathname === pathname && settle(ahead.change),
      SETTLE_MS,
    );
    return () => clearTimeout(settling);
  }, [ahead]);
  useWindowEvent("popstate", () => setAhead(undefined));

  return {
    view: { ...kept, ...ahead?.change },
    go(step) {
      const change = { ...ahead?.change, ...step };
      setAhead({ change, resting: false });
      void keep(change, false);
    },
    move: (step) => setAhead((now) => ({ change: { ...now?.change, ...step }, resting: true })),
  };
}
