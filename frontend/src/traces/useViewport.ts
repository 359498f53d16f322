// SPDX-License-Identifier: Apache-2.0
import { useEffect, useState } from "react";
import type { Viewport } from "./viewport";

const SETTLE_MS = 200;

/** Moves at once, but tells the owner only at rest: browsers limit how often a URL may change. */
export function useViewport(kept: Viewport, keep: (viewport: Viewport) => void) {
  const [moving, setMoving] = useState<Viewport>();
  const { from, to, last } = kept;
  if (moving && moving.from === from && moving.to === to && moving.last === last) {
    setMoving(undefined);
  }
  useEffect(() => {
    if (!moving) return;
    const settling = setTimeout(() => keep(moving), SETTLE_MS);
    return () => clearTimeout(settling);
  }, [moving, keep]);
  return [moving ?? kept, setMoving] as const;
}
