// SPDX-License-Identifier: Apache-2.0
import { Button } from "@mantine/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { LogLine } from "../api/generated";
import classes from "./Log.module.css";

const LINE_PX = 18;

export type Jumping = {
  /** The time of the line that was jumped from. */
  markedTime: number | undefined;
  /** Absent where there is no trace to jump into. */
  onJump: ((line: LogLine) => void) | undefined;
};

type Props = Jumping & { lines: LogLine[]; nameBoards: boolean };

/** Draws only the lines in view, and stays at the end until the user scrolls up. */
export function LogLines({ lines, nameBoards, markedTime, onJump }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const clicked = useRef(false);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(markedTime === undefined);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_PX,
    overscan: 12,
    paddingStart: 6,
    paddingEnd: 6,
    useFlushSync: false,
  });
  const Gutter = onJump ? "button" : "span";
  // One stop, on the first whole line in view, or Tab would walk through the whole log.
  const tabStop = Math.min(lines.length - 1, Math.ceil((list.scrollOffset ?? 0) / LINE_PX));
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (following) scroller.current?.scrollTo({ top: height });
  }, [following, height]);

  const marked = useMemo(
    () => (markedTime === undefined ? -1 : lines.findIndex(({ time_ns }) => time_ns >= markedTime)),
    [lines, markedTime],
  );
  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view || marked < 0) return;
    // A line that was just clicked is in view already.
    if (!clicked.current) view.scrollTo({ top: marked * LINE_PX - view.clientHeight / 2 });
    clicked.current = false;
  }, [marked]);

  function jump(line: LogLine) {
    // A drag that selects text ends in a click too.
    const text = window.getSelection();
    if (!onJump || (text?.type === "Range" && scroller.current?.contains(text.anchorNode))) return;
    clicked.current = true;
    setFollowing(false);
    onJump(line);
  }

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
            const line = lines[index] as LogLine;
            const { time_ns, source, board, text } = line;
            return (
              // biome-ignore lint/a11y: the button in it does the same for the keyboard
              <div
                key={index}
                className={classes.line}
                data-source={source}
                data-marked={time_ns === markedTime || undefined}
                style={{ top: start }}
                onClick={() => jump(line)}
              >
                <Gutter
                  className={classes.gutter}
                  tabIndex={onJump && (index === tabStop ? 0 : -1)}
                >
                  {(time_ns / 1e9).toFixed(3).padStart(8)} s {source.padEnd(7)}
                  {nameBoards && board && ` ${board}`}
                </Gutter>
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
