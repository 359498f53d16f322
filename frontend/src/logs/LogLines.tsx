// SPDX-License-Identifier: Apache-2.0
import { Button } from "@mantine/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import type { LogLine } from "../api/generated";
import classes from "./Log.module.css";

const LINE_PX = 18;

/** Draws only the lines in view, and stays at the end until the user scrolls up. */
export function LogLines({ lines, nameBoards }: { lines: LogLine[]; nameBoards: boolean }) {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_PX,
    overscan: 12,
    paddingStart: 6,
    paddingEnd: 6,
    useFlushSync: false,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (following) scroller.current?.scrollTo({ top: height });
  }, [following, height]);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    // New lines and a scroll bar's arrival also leave the end, but neither moves the top up.
    if (scrollHeight - scrollTop - clientHeight < LINE_PX) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  return (
    <div className={classes.window}>
      <div
        ref={scroller}
        role="log"
        aria-label="Log lines"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className={classes.scroller}
        onScroll={(event) => onScroll(event.currentTarget)}
      >
        <div style={{ height }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const { time_ns, source, board, text } = lines[index] as LogLine;
            return (
              <div key={index} className={classes.line} data-source={source} style={{ top: start }}>
                <span className={classes.gutter}>
                  {(time_ns / 1e9).toFixed(3).padStart(8)} s {source.padEnd(7)}
                  {nameBoards && board && ` ${board}`}
                </span>
                <span>{text}</span>
              </div>
            );
          })}
        </div>
      </div>
      {!following && (
        <Button
          variant="default"
          className={classes.follow}
          leftSection={<ArrowDown />}
          onClick={() => setFollowing(true)}
        >
          Follow the end
        </Button>
      )}
    </div>
  );
}
