// SPDX-License-Identifier: Apache-2.0
import { Fragment, useMemo, useState } from "react";
import type { TraceInfo } from "../api/generated";
import { Empty } from "../ui/Empty";
import { useLineShade } from "./colors";
import { readingAt } from "./curves";
import { type GapSet, Gaps } from "./Gaps";
import { IntervalLanes } from "./intervals/IntervalLanes";
import type { Intervals } from "./intervals/model";
import { LaneChart } from "./LaneChart";
import type { Hideable, Lane } from "./lanes";
import { MarkLane } from "./MarkLane";
import { labelAt, placing } from "./marks";
import type { Navigator } from "./navigator";
import { OverviewStrip, type Whole } from "./OverviewStrip";
import { GUTTER_PX } from "./plot";
import { Selection } from "./Selection";
import { TimeAxis } from "./TimeAxis";
import { timeTicks } from "./ticks";
import classes from "./timeline.module.css";
import { type Tool, useGestures } from "./useGestures";
import { fractionAt, type Range, timeAt } from "./viewport";

/** What a timeline draws. */
export type Scene = {
  lanes: Lane[];
  /** The range that the lanes were fetched for. */
  range: Range;
  whole: Whole | undefined;
  /** One of the theme's colours for each of a lane's curves. */
  colorsOf: (lane: Lane) => string[];
  /** Where a lane has several curves, what each is called. */
  curveNames?: string[];
  /** Curves that are drawn in other lanes, and can be hidden by themselves. */
  guests?: Hideable[];
  /** They stand under the featured lanes, or else under the first. */
  intervals?: Intervals;
  gaps: GapSet[];
  /** What is written on the selection, after its length. */
  selectionNote?: string;
  /** The trace whose phases and markers are drawn, and the time on it that is drawn as 0. */
  marked?: { info: TraceInfo; zero: number };
};

type Props = {
  scene: Scene;
  hidden: string[];
  fit: boolean;
  navigator: Navigator;
  tool: Tool;
  width: number;
  onHelp: () => void;
};

function heightOf(lane: Lane, position: number, analog: number): number {
  if (lane.unit === null) return 44;
  if (analog === 1) return 320;
  return position === 0 || lane.featured ? (analog > 3 ? 160 : 210) : analog > 3 ? 74 : 110;
}

/** Every lane on one time axis, under one surface that takes the user's gestures. */
export function Timeline({ scene, hidden, fit, navigator, tool, width, onHelp }: Props) {
  // A gesture moves the axis at once. Growth waits for its samples, or it would look like a gap.
  const range = navigator.following ? scene.range : navigator.range;
  const { start, end } = range;
  const { selection, pin } = navigator;
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const gestures = useGestures(surface, { navigator, drawn: range, tool, onHelp });
  const { pointer, framed } = gestures;
  const pixels = width - GUTTER_PX;
  const ticks = useMemo(() => timeTicks({ start, end }, pixels), [start, end, pixels]);
  const lanes = scene.lanes.filter(({ key }) => !hidden.includes(key));
  const analog = lanes.filter(({ unit }) => unit !== null).length;
  const pinned = pin !== undefined && pin >= start && pin <= end;
  const readAt = pointer === undefined ? (pinned ? pin : undefined) : timeAt(range, pointer);

  const { intervals } = scene;
  const empty = lanes.length === 0 && !intervals?.lanes.some(({ key }) => !hidden.includes(key));
  const leading = Math.max(1, lanes.filter(({ featured }) => featured).length);
  const charts = lanes.map((lane, position) => (
    <div key={lane.key} className={classes.lane}>
      <LaneChart
        {...{ lane, range, width, fit }}
        label={`Chart of ${lane.name}`}
        ticks={ticks.times}
        height={heightOf(lane, position, analog)}
        colors={scene.colorsOf(lane)}
      />
      <LaneTitle lane={lane} scene={scene} time={readAt} />
    </div>
  ));

  // The pointer moves far more often than these change.
  const marks = useMemo(
    () =>
      scene.marked && (
        <MarkLane {...scene.marked} view={{ start, end }} pixels={pixels} navigator={navigator} />
      ),
    [scene.marked, start, end, pixels, navigator],
  );

  return (
    <div className={classes.timeline} style={{ width, "--gutter": `${GUTTER_PX}px` } as object}>
      <div className={classes.head}>
        <OverviewStrip
          whole={scene.whole}
          colors={scene.whole ? scene.colorsOf(scene.whole.lane) : []}
          gaps={scene.gaps}
          pixels={pixels}
          navigator={navigator}
        />
        <TimeAxis {...{ range, ticks, pixels, pointer, navigator }} />
        {marks}
      </div>
      <div className={classes.lanes}>
        {empty && <Empty>Every lane is hidden. Choose some under Lanes.</Empty>}
        {charts.slice(0, leading)}
        {intervals && (
          <IntervalLanes {...{ intervals, hidden, range, pixels, readAt }} ticks={ticks.times} />
        )}
        {charts.slice(leading)}
        <div
          ref={setSurface}
          role="application"
          aria-label="Trace. Plus and minus zoom, the arrows pan, and ? lists the other keys."
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
          tabIndex={0}
          className={classes.surface}
          data-tool={tool}
          {...gestures.handlers}
        >
          {scene.gaps.map((set) => (
            <Gaps key={set.name ?? ""} {...set} view={range} pixels={pixels} labelled />
          ))}
          {selection && (
            <Selection
              selection={selection}
              view={range}
              navigator={navigator}
              note={scene.selectionNote}
            />
          )}
          {framed && <div className={classes.framed} style={placing(range, framed)} />}
          {pinned && (
            <>
              <div className={classes.pin} style={placing(range, { start: pin, end: pin })} />
              <div className={classes.pinLabel} style={labelAt(fractionAt(range, pin))}>
                Log line
              </div>
            </>
          )}
          {pointer !== undefined && (
            <div className={classes.pointer} style={{ left: `${100 * pointer}%` }} />
          )}
        </div>
      </div>
    </div>
  );
}

function LaneTitle({ lane, scene, time }: { lane: Lane; scene: Scene; time?: number }) {
  const shades = scene.colorsOf(lane).map(useLineShade());
  const names = scene.curveNames;
  const several = !!(names || lane.featured);
  return (
    <div className={classes.laneTitle}>
      {!several && <i style={{ background: shades[0] }} />}
      <b>{lane.name}</b>
      {lane.curves.map((curve, index) => (
        <Fragment key={curve.name ?? shades[index]}>
          {several && <i style={{ background: shades[index] }} />}
          <span>
            {curve.name && `${curve.name} `}
            {time === undefined ? names?.[index] : readingAt(curve, lane.unit, time, several)}
          </span>
        </Fragment>
      ))}
    </div>
  );
}
