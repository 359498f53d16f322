// SPDX-License-Identifier: Apache-2.0
import { useDidUpdate, useElementSize } from "@mantine/hooks";
import { type MouseEvent, useRef, useState } from "react";
import { useNewest } from "../../api/useNewest";
import { formatCount, formatNs } from "../../format/units";
import type { TimelineView } from "../../timeline/address";
import { labelAt, placing } from "../../timeline/marks";
import { navigatorOf } from "../../timeline/navigator";
import { TimeAxis } from "../../timeline/TimeAxis";
import { timeTicks } from "../../timeline/ticks";
import shared from "../../timeline/timeline.module.css";
import { placeIn } from "../../timeline/useDrag";
import { useGestures } from "../../timeline/useGestures";
import { fractionAt, panned, spanOf, timeAt } from "../../timeline/viewport";
import { Loaded } from "../../ui/Loaded";
import { Panel } from "../../ui/Panel";
import { atEvent, atSpan } from "../address";
import { useInspection } from "../inspection";
import { ask } from "../queries";
import type { Bar, Event, Timeline } from "../types";
import { SPAN_TITLES } from "../words";
import { Picture } from "./Picture";
import { barAt, DENSITY_PX, eventAt, LANE_PX } from "./paint";
import classes from "./timeline.module.css";

const GUTTER_PX = 74;
const MOST_PIXELS = 4000;

type Props = {
  /** Of the whole recording in one pixel, so that each has one bar, over all its spans. */
  lanes: Timeline["lanes"];
  selected: Event | undefined;
  onHelp: () => void;
};

/** Spans in lanes, over how many events fall in each pixel. */
export function RecordingTimeline({ lanes, selected, onHelp }: Props) {
  const { id, summary, view, go, move } = useInspection();
  const { ref, width } = useElementSize();
  const pixels = Math.min(MOST_PIXELS, Math.floor(width) - GUTTER_PX);
  const timed = summary.duration_ns !== null;
  const extent = { start: 0, end: (summary.duration_ns ?? summary.events - 1) + 1 };
  const ranged = (take: typeof go) => (change: TimelineView) => {
    if ("from" in change) take({ from: change.from, to: change.to });
  };
  const navigator = navigatorOf(
    { view: { from: view.from, to: view.to }, go: ranged(go), move: ranged(move) },
    { extent, minSpan: timed ? 100 : 10, growing: false },
  );
  const { range } = navigator;
  const ticks = timeTicks(range, Math.max(1, pixels));
  const query = useNewest("timeline", pixels > 0 ? { id, ...range, pixels } : null, ask.timeline);
  const timeline = query.data;

  const pin = selected && (timed ? (selected.time_ns ?? 0) : selected.index);
  const pinned = pin !== undefined && pin >= range.start && pin < range.end;
  // The event that a link opens with leaves the link's range alone.
  const opening = useRef(view.event);
  useDidUpdate(() => {
    if (pin === undefined || selected?.index === opening.current) return;
    opening.current = undefined;
    if (!pinned) navigator.show(panned(range, fractionAt(range, pin) - 0.5));
  }, [pin]);

  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [hovered, setHovered] = useState<Bar>();
  function under(event: MouseEvent) {
    const at = timeAt(range, placeIn(surface as Element, event));
    const y = event.clientY - (surface?.getBoundingClientRect().top ?? 0);
    const lane = timeline?.lanes[Math.floor(y / LANE_PX)];
    return { at, lane, bar: lane && barAt(lane.bars, at, spanOf(range) / pixels) };
  }
  function onPick(event: MouseEvent) {
    const { at, lane, bar } = under(event);
    const index = bar?.first ?? (timeline && eventAt(timeline, at));
    if (view.tab === "spans" && lane && bar) go(atSpan({ id: bar.span, kind: lane.kind }));
    else if (index !== undefined) go(atEvent(Math.min(index, summary.events - 1)));
  }
  const options = { navigator, drawn: range, tool: "Pan", onHelp, onPick } as const;
  const { handlers, pointer, framed } = useGestures(surface, options);

  return (
    <Panel>
      <div
        ref={ref}
        className={`${shared.timeline} ${classes.timeline}`}
        style={{ "--gutter": `${GUTTER_PX}px` } as object}
      >
        <TimeAxis
          {...{ range, ticks, pixels, pointer, navigator }}
          {...(!timed && { title: "Event", spell: (at) => `#${Math.floor(at)}` })}
        />
        <Loaded query={query}>
          {(timeline) => (
            <div className={classes.lanes}>
              <div className={classes.names}>
                {lanes.map(({ kind, total, bars }) => (
                  <button
                    key={kind}
                    type="button"
                    title={`Zoom to the ${formatCount(total, kind)}`}
                    style={{ height: LANE_PX }}
                    onClick={() => bars[0] && navigator.reveal(bars[0])}
                  >
                    {SPAN_TITLES[kind]}
                  </button>
                ))}
                <button
                  type="button"
                  title="See it all"
                  style={{ height: DENSITY_PX }}
                  onClick={navigator.reset}
                >
                  Events
                </button>
              </div>
              <Picture {...{ timeline, pixels }} {...range} />
              <div
                ref={setSurface}
                role="application"
                aria-label="Timeline. Plus and minus zoom, the arrows pan, and ? lists the other keys."
                // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
                tabIndex={0}
                className={shared.surface}
                {...handlers}
                onPointerMove={(event) => {
                  handlers.onPointerMove(event);
                  setHovered(under(event).bar);
                }}
                onDoubleClick={(event) => {
                  const { bar } = under(event);
                  if (bar) navigator.reveal(bar);
                  else navigator.reset();
                }}
              >
                {framed && <div className={shared.framed} style={placing(range, framed)} />}
                {pinned && (
                  <div className={classes.pin} style={placing(range, { start: pin, end: pin })} />
                )}
                {pointer !== undefined && (
                  <div className={shared.pointer} style={{ left: `${100 * pointer}%` }} />
                )}
                {pointer !== undefined && hovered && (
                  <div className={classes.reading} style={labelAt(pointer)}>
                    {hovered.label ?? formatCount(hovered.count, "span")} ·{" "}
                    {timed ? formatNs(spanOf(hovered)) : `from #${hovered.first}`}
                  </div>
                )}
              </div>
            </div>
          )}
        </Loaded>
        <div className={classes.whole}>
          {spanOf(range) < spanOf(extent) && <div style={placing(extent, range)} />}
        </div>
      </div>
    </Panel>
  );
}
