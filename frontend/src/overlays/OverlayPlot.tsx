// SPDX-License-Identifier: Apache-2.0
import { type ReactNode, useMemo, useState } from "react";
import type { Address } from "../shell/useAddress";
import type { TimelineView } from "../timeline/address";
import { gapSet } from "../timeline/Gaps";
import { everyLane, type Lane } from "../timeline/lanes";
import type { Navigator } from "../timeline/navigator";
import type { Scene } from "../timeline/Timeline";
import { TimelinePanel } from "../timeline/TimelinePanel";
import type { Range } from "../timeline/viewport";
import { titleOf } from "../traces/names";
import { affordable } from "../traces/queries";
import { seriesColor } from "../ui/palette";
import { overlaid } from "./lineup";
import { type Lineup, type Member, useOverlayViews } from "./queries";

const PIXELS_PER_OVERVIEW_BUCKET = 3;

type Props = {
  lineup: Lineup;
  address: Address<TimelineView>;
  navigator: Navigator;
  note: ReactNode;
};

const allButFirst = (lanes: Lane[]) => lanes.slice(1).map(({ key }) => key);

export function OverlayPlot({ lineup, address, navigator, note }: Props) {
  const { members } = lineup;
  const [pixels, setPixels] = useState(0);
  const near = useLanes(lineup, navigator.range, pixels);
  const coarse = Math.ceil(pixels / PIXELS_PER_OVERVIEW_BUCKET);
  const whole = useLanes(lineup, navigator.limits.extent, coarse).drawn;
  const marks = useMemo(() => {
    const { info, zero_ns } = members[0] as Member;
    return {
      gaps: members.map((one) => gapSet(one.info.gaps, one.zero_ns, `trace ${one.trace.id}`)),
      marked: { info, zero: zero_ns },
    };
  }, [members]);
  const scene: Scene | undefined = near.drawn && {
    ...near.drawn,
    ...marks,
    whole: whole?.lanes[0] && { lane: whole.lanes[0], range: whole.range },
    colorsOf: () => members.map((_, position) => seriesColor(position)),
    curveNames: members.map(({ trace }) => titleOf(trace)),
  };
  return (
    <TimelinePanel
      title="Traces"
      footer="Phases and markers are the baseline's."
      query={near.query}
      hiddenAtFirst={allButFirst}
      onResize={setPixels}
      {...{ note, scene, address, navigator }}
    />
  );
}

function useLanes(lineup: Lineup, range: Range, pixels: number) {
  const { members } = lineup;
  const headers = members.map(({ info }) => info.header);
  const query = useOverlayViews(lineup, range, affordable(pixels, headers));
  const { data } = query;
  const drawn = useMemo(() => {
    const lanes = data?.views.map(({ view, zero }, position) =>
      everyLane(view, (members[position] as Member).info.header, zero),
    );
    const merged = overlaid(lanes ?? []);
    // An observed series has one rail, which is not the board's total.
    const observed = members.every(({ trace }) => trace.observed);
    const first = merged.slice(0, 1).map((lane) => ({ ...lane, name: "Observed power" }));
    return data && { lanes: observed ? first : merged, range: data.range };
  }, [data, members]);
  return { query, drawn };
}
