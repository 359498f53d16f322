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

/** The time between two moments. With no end, it counts up in whole seconds. */
export function Elapsed({ from, to }: { from: string; to: string | null }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (to) return;
    const ticking = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(ticking);
  }, [to]);
  const start = Date.parse(from);
  const text = to
    ? formatElapsed(Date.parse(to) - start)
    : formatElapsed(Math.floor((now - start) / 1000) * 1000).replace(".0", "");
  return <span className={classes.number}>{text}</span>;
}
