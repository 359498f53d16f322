// SPDX-License-Identifier: Apache-2.0
import { useMemo, useState } from "react";
import type { TraceInfo, TraceView } from "../api/generated";
import { seriesColor } from "../ui/palette";
import { LaneChart } from "./LaneChart";
import { type Lane, lanesOf } from "./lanes";
import { MarkLane, placing } from "./MarkLane";
import { worthDrawing } from "./marks";
import { GUTTER_PX } from "./plot";
import { formatTime, timeTicks } from "./ticks";
import classes from "./traces.module.css";
import { type Navigator, useGestures } from "./useGestures";
import { type Range, spanOf, timeAt } from "./viewport";

const PIXELS_PER_TICK = 110;

type Props = {
  info: TraceInfo;
  view: TraceView;
  range: Range;
  navigator: Navigator;
  width: number;
};

function heightOf(lane: Lane, position: number): number {
  if (lane.unit === null) return 47;
  return position === 0 ? 170 : 76;
}

/** Every lane on one time axis, under one surface that takes the user's gestures. */
export function Timeline({ info, view, range, navigator, width }: Props) {
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const { handlers, pointer, selectingFrom } = useGestures(surface, navigator, range);
  const pixels = width - GUTTER_PX;
  const { sample_kind } = info.header;
  const lanes = useMemo(() => lanesOf(view, sample_kind), [view, sample_kind]);
  const ticks = useMemo(() => timeTicks(range, pixels / PIXELS_PER_TICK), [range, pixels]);
  const lastLabelled = timeAt(range, 1 - PIXELS_PER_TICK / 2 / pixels);
  const pointerTime = pointer === null ? null : timeAt(range, pointer);
  const gaps = info.gaps.map((gap) => ({
    range: { start: gap.start_ns, end: gap.end_ns },
    row: 0,
  }));
  const at = (time: number) => ({ left: placing(range, { start: time, end: time }).left });

  return (
    <div className={classes.timeline} style={{ "--gutter": `${GUTTER_PX}px` } as object}>
      <div className={classes.axis}>
        <span className={classes.gutterLabel}>Time</span>
        {ticks.times
          .filter((time) => time < lastLabelled)
          .map((time) => (
            <span key={time} className={classes.tick} style={at(time)}>
              {formatTime(time, ticks.step)}
            </span>
          ))}
        {pointerTime !== null && (
          <span
            className={classes.pointerTime}
            style={{ ...at(pointerTime), translate: `${-100 * (pointer ?? 0)}%` }}
          >
            {formatTime(pointerTime, spanOf(range) / pixels)}
          </span>
        )}
      </div>
      <MarkLane info={info} view={range} pixels={pixels} onZoom={navigator.show} />
      <div className={classes.lanes}>
        {lanes.map((lane, position) => (
          <LaneChart
            // biome-ignore lint/suspicious/noArrayIndexKey: a rail and a line may share a name
            key={position}
            lane={lane}
            range={range}
            ticks={ticks.times}
            width={width}
            height={heightOf(lane, position)}
            color={seriesColor(position)}
            pointerTime={pointerTime}
          />
        ))}
        <div
          ref={setSurface}
          role="application"
          aria-label="Trace. Plus and minus zoom, the arrow keys pan, and 0 shows all of it."
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
          tabIndex={0}
          className={classes.surface}
          {...handlers}
        >
          {worthDrawing(gaps, range, pixels).map((gap) => (
            <div key={gap.range.start} className={classes.gap} style={placing(range, gap.range)} />
          ))}
          {pointer !== null && (
            <div
              className={classes.pointer}
              style={{
                left: `${100 * Math.min(pointer, selectingFrom ?? pointer)}%`,
                width: `${100 * Math.abs(pointer - (selectingFrom ?? pointer))}%`,
              }}
            />
          )}
        </div>
      </div>
    </div>
  );
}
