// SPDX-License-Identifier: Apache-2.0
import classes from "./head.module.css";
import { labelAt } from "./marks";
import type { Navigator } from "./navigator";
import { formatTime, readsAsClock, type Ticks } from "./ticks";
import { useDrag } from "./useDrag";
import { fractionAt, panned, type Range, spanOf, timeAt } from "./viewport";

type Props = {
  range: Range;
  ticks: Ticks;
  pixels: number;
  pointer: number | undefined;
  navigator: Navigator;
  /** For an axis that counts something other than time. */
  title?: string;
  spell?: typeof formatTime;
};

/** The times of the ticks and of the pointer. Dragging it pans. */
export function TimeAxis(props: Props) {
  const { range, ticks, pixels, pointer, navigator, title = "Time", spell = formatTime } = props;
  const clock = readsAsClock(range);
  const lastLabelled = timeAt(range, 1 - ticks.labelPixels / pixels);
  const drag = useDrag((from) => ({ move: (to) => navigator.show(panned(range, from - to)) }));
  return (
    <div className={classes.axis} {...drag}>
      <span className={classes.gutterLabel}>{title}</span>
      {ticks.times
        .filter((time) => time < lastLabelled)
        .map((time) => (
          <span
            key={time}
            className={classes.tick}
            style={{ left: `${100 * fractionAt(range, time)}%` }}
          >
            {spell(time, ticks.step, clock)}
          </span>
        ))}
      {pointer !== undefined && (
        <span className={classes.pointerTime} style={labelAt(pointer)}>
          {spell(timeAt(range, pointer), spanOf(range) / pixels, clock)}
        </span>
      )}
    </div>
  );
}
