// SPDX-License-Identifier: Apache-2.0
import { type GapSet, Gaps } from "./Gaps";
import classes from "./head.module.css";
import { LaneChart } from "./LaneChart";
import type { Lane } from "./lanes";
import { placing } from "./marks";
import type { Navigator } from "./navigator";
import { useDrag } from "./useDrag";
import { fractionAt, type Range, spanOf, timeAt } from "./viewport";

const HEIGHT_PX = 36;
const GRIP_PX = 5;
const NO_TICKS: number[] = [];

export type Whole = { lane: Lane; range: Range };

type Props = {
  whole: Whole | undefined;
  colors: string[];
  gaps: GapSet[];
  pixels: number;
  navigator: Navigator;
};

/** The whole trace, with a frame around the part in view. */
export function OverviewStrip({ whole, colors, gaps, pixels, navigator }: Props) {
  const { range, selection, show } = navigator;
  const extent = whole?.range ?? navigator.limits.extent;
  const zoomed = spanOf(range) < spanOf(navigator.limits.extent);
  const shifted = (by: number) => ({ start: range.start + by, end: range.end + by });

  const drag = useDrag((from) => {
    const grip = GRIP_PX / pixels;
    const onFrame =
      from > fractionAt(extent, range.start) - grip && from < fractionAt(extent, range.end) + grip;
    const at = (place: number) => timeAt(extent, Math.max(0, Math.min(1, place)));
    return {
      click: () => show(shifted(at(from) - timeAt(range, 0.5))),
      move: (to) =>
        zoomed && onFrame
          ? show(shifted((to - from) * spanOf(extent)))
          : show({ start: at(Math.min(from, to)), end: at(Math.max(from, to)) }),
    };
  });

  return (
    <div className={classes.strip} style={{ height: HEIGHT_PX }} {...drag}>
      <span className={classes.gutterLabel}>Overview</span>
      {whole && (
        <LaneChart
          {...whole}
          label="The whole trace"
          colors={colors}
          ticks={NO_TICKS}
          width={pixels}
          height={HEIGHT_PX}
          fit
          bare
        />
      )}
      {gaps.map((set) => (
        <Gaps key={set.name ?? ""} {...set} view={extent} pixels={pixels} />
      ))}
      {selection && <div className={classes.selected} style={placing(extent, selection)} />}
      {zoomed && <div className={classes.frame} style={placing(extent, range)} />}
    </div>
  );
}
