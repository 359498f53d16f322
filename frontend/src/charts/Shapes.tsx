// SPDX-License-Identifier: Apache-2.0
import { type ReactNode, useEffect, useState } from "react";
import type { Pivot } from "../api/generated";
import { target } from "../exhibits/Targets";
import { describe, type Place } from "../exhibits/words";
import { seriesStyle } from "./marks";

/** A browser draws this many without a pause. */
const AT_A_TIME = 400;

type ShapeProps = {
  pivot: Pivot;
  places: Place[];
  first: boolean;
  series?: number;
  children: ReactNode;
};

/** A bar, point, curve or patch, which says what it stands for and leads to its runs. */
export function Shape({ pivot, places, first, series, children }: ShapeProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      role="button"
      aria-label={describe(pivot, places)}
      style={series === undefined ? undefined : seriesStyle(series)}
      {...target(places, first)}
    >
      {children}
    </g>
  );
}

/** Draws a pivot's shapes some at a time, so that thousands of them do not freeze the page. */
export function Gradually({ pivot, children }: { pivot: Pivot; children: ReactNode[] }) {
  const [drawn, setDrawn] = useState({ pivot, count: AT_A_TIME });
  const count = drawn.pivot === pivot ? drawn.count : AT_A_TIME;
  const more = count < children.length;
  useEffect(() => {
    if (!more) return;
    const frame = requestAnimationFrame(() => setDrawn({ pivot, count: count + AT_A_TIME }));
    return () => cancelAnimationFrame(frame);
  }, [pivot, count, more]);
  return children.slice(0, count);
}
