// SPDX-License-Identifier: Apache-2.0
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import classes from "./recordings.module.css";

/** Panels side by side that reach to the window's lower edge, whatever stands above them. */
export function Workbench({ columns, children }: { columns: string; children: ReactNode }) {
  const bench = useRef<HTMLDivElement>(null);
  const [above, setAbove] = useState<number>();
  useLayoutEffect(() => {
    const measure = () => setAbove((bench.current?.getBoundingClientRect().top ?? 0) + scrollY);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(document.body);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <div
      ref={bench}
      className={classes.bench}
      style={{ "--above": `${above ?? 0}px`, "--columns": columns } as object}
    >
      {children}
    </div>
  );
}

/** The part of a panel that scrolls. The tables in a compact one have low rows. */
export function Scrolling({ compact, children }: { compact?: boolean; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className={`${classes.scrolling} ${compact ? classes.compact : ""}`} tabIndex={0}>
      {children}
    </div>
  );
}

function scrollTo(name: HTMLElement | null): void {
  name?.closest("tr")?.scrollIntoView({ block: "nearest" });
}

/** It marks its row as the chosen one, and brings that into view. */
export function RowName({ chosen, children }: { chosen: boolean; children: ReactNode }) {
  return (
    <span
      ref={chosen ? scrollTo : undefined}
      data-chosen={chosen || undefined}
      className={classes.rowName}
    >
      {children}
    </span>
  );
}

export function Section({ title, children }: { title: ReactNode; children: ReactNode }) {
  return (
    <div className={classes.section}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}
