// SPDX-License-Identifier: Apache-2.0
import { useEffect, useState } from "react";
import { formatElapsed, formatMoment } from "../format/time";
import classes from "./ui.module.css";

export function Moment({ at }: { at: string }) {
  return (
    <time dateTime={at} title={at} className={classes.number}>
      {formatMoment(at)}
    </time>
  );
}

function useNow(ticks: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticks) return;
    const ticking = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(ticking);
  }, [ticks]);
  return now;
}

function wholeSeconds(milliseconds: number): string {
  return formatElapsed(Math.floor(milliseconds / 1000) * 1000).replace(".0", "");
}

/** The time between two moments. With no end, it counts up in whole seconds. */
export function Elapsed({ from, to }: { from: string; to: string | null }) {
  const now = useNow(!to);
  const start = Date.parse(from);
  const text = to ? formatElapsed(Date.parse(to) - start) : wholeSeconds(now - start);
  return <span className={classes.number}>{text}</span>;
}

export function Remaining({ until }: { until: string }) {
  const left = wholeSeconds(Date.parse(until) - useNow(true));
  return <span className={classes.number}>{left} left</span>;
}
