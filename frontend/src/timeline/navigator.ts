// SPDX-License-Identifier: Apache-2.0
import type { Address } from "../shell/useAddress";
import { NO_SELECTION, type TimelineView, WHOLE_TRACE } from "./address";
import {
  fixedViewport,
  isFollowing,
  type Limits,
  panned,
  type Range,
  rangeBetween,
  rangeOf,
  spanOf,
  viewportOf,
  zoomed,
} from "./viewport";

/** A range that is brought into view has this much of its length to spare on either side. */
const MARGIN = 0.1;

export type Navigator = ReturnType<typeof navigatorOf>;

/** Where a timeline stands, and every way to move it. */
export function navigatorOf({ view, go, move }: Address<TimelineView>, limits: Limits) {
  const { extent } = limits;
  const range = rangeOf(view, limits);
  const following = isFollowing(view, limits);
  const selection = rangeBetween(view.select_from, view.select_to);
  const showing = (wanted: Range) => ({ ...WHOLE_TRACE, ...viewportOf(wanted, limits) });
  const show = (wanted: Range) => move(showing(wanted));
  // A range that was asked for stays put, even at the end of a growing trace.
  const fixing = (wanted: Range) => ({
    ...WHOLE_TRACE,
    ...(limits.growing ? fixedViewport(wanted, limits) : viewportOf(wanted, limits)),
  });
  const selecting = ({ start, end }: Range) => ({
    select_from: Math.round(start),
    select_to: Math.round(end),
  });

  const around = ({ start, end }: Range) => {
    const margin = MARGIN * (end - start);
    return fixing({ start: start - margin, end: end + margin });
  };

  return {
    limits,
    range,
    following,
    selection,
    pin: view.at,
    show,
    /** Zooming a view that follows a growing trace keeps it following, unless anchored. */
    zoom: (factor: number, anchor = following ? 1 : 0.5) =>
      show(zoomed(range, factor, anchor, limits)),
    pan: (fraction: number) => show(panned(range, fraction)),
    toStart: () => show({ start: extent.start, end: extent.start + spanOf(range) }),
    toEnd: () => show({ start: extent.end - spanOf(range), end: extent.end }),
    reset: () => go(showing(extent)),
    /** Stops following, at the range that is drawn. */
    hold: (drawn = range) => move(fixing(drawn)),
    select: (chosen: Range) => move(selecting(chosen)),
    clear: () => go({ ...NO_SELECTION, at: undefined }),
    zoomTo: (wanted: Range) => go(fixing(wanted)),
    /** Brings a range into view, with room around it. */
    reveal: (wanted: Range) => go(around(wanted)),
    visit: (chosen: Range) => go({ ...selecting(chosen), ...around(chosen) }),
  };
}
