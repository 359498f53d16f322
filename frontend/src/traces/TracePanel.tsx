// SPDX-License-Identifier: Apache-2.0
import { type ReactNode, useMemo, useState } from "react";
import type { TraceInfo } from "../api/generated";
import type { Address } from "../shell/useAddress";
import type { TimelineView } from "../timeline/address";
import { gapSet } from "../timeline/Gaps";
import type { Intervals } from "../timeline/intervals/model";
import { hiddenAtFirst, lanesOf } from "../timeline/lanes";
import type { Navigator } from "../timeline/navigator";
import type { Scene } from "../timeline/Timeline";
import { TimelinePanel } from "../timeline/TimelinePanel";
import type { Range } from "../timeline/viewport";
import { OriginTag } from "../ui/labels";
import { seriesColor } from "../ui/palette";
import { type Guest, withGuests } from "./beside";
import { type Observed, railOf } from "./companions";
import { ExportMenu } from "./ExportMenu";
import { provenanceOf, samplingOf } from "./provenance";
import { affordable, useTraceView, useTraceViews } from "./queries";

/** A moving view asks for fewer buckets, to leave the cores to the board. Spikes still show. */
const PIXELS_PER_COARSE_BUCKET = 3;

type Props = {
  traceId: number;
  title: string;
  info: TraceInfo;
  observed: Observed[];
  intervals: Intervals | undefined;
  address: Address<TimelineView>;
  navigator: Navigator;
  actions: ReactNode;
  selectionNote: string | undefined;
};

export function TracePanel(props: Props) {
  const { traceId, title, info, intervals, address, navigator, actions, selectionNote } = props;
  const [pixels, setPixels] = useState(0);
  const coarse = Math.ceil(pixels / PIXELS_PER_COARSE_BUCKET);
  const near = useLanes(traceId, info, navigator.range, navigator.following ? coarse : pixels);
  const whole = useLanes(traceId, info, navigator.limits.extent, coarse).drawn;
  const marks = useMemo(() => ({ gaps: [gapSet(info.gaps)], marked: { info, zero: 0 } }), [info]);
  const guests = useGuests(props.observed, address.view.hide, navigator.range, pixels);
  const own = near.drawn?.lanes;
  const lanes = useMemo(() => withGuests(own ?? [], guests), [own, guests]);
  const scene: Scene | undefined = near.drawn && {
    ...marks,
    ...{ lanes, guests, intervals, selectionNote },
    range: near.drawn.range,
    whole: whole?.lanes[0] && { lane: whole.lanes[0], range: whole.range },
    colorsOf: (lane) => lanes.find((drawn) => drawn === lane)?.colors ?? [seriesColor(0)],
  };
  return (
    <TimelinePanel
      title={title}
      note={
        <>
          <OriginTag origin={info.header.origin} />
          &ensp;{samplingOf(info)}
        </>
      }
      actions={
        <>
          {actions}
          <ExportMenu traceId={traceId} navigator={navigator} />
        </>
      }
      footer={provenanceOf(info)}
      query={near.query}
      onResize={setPixels}
      {...{ scene, hiddenAtFirst, address, navigator }}
    />
  );
}

function useGuests(
  observed: Observed[],
  hidden: string[] | undefined,
  range: Range,
  pixels: number,
) {
  const shown = observed.filter((series) => !hidden?.includes(keyOf(series)));
  const headers = shown.map(({ info }) => info.header);
  const { data } = useTraceViews(
    shown.map(({ id }) => id),
    range,
    affordable(pixels, headers),
  );
  return useMemo(
    () =>
      observed.map((series): Guest => {
        const key = keyOf(series);
        const view = hidden?.includes(key) ? undefined : data?.get(series.id);
        const curve = view && lanesOf(view, series.info.header)[0]?.curves[0];
        return { key, name: `${series.name} (observed)`, rail: railOf(series), curve };
      }),
    [observed, hidden, data],
  );
}

const keyOf = ({ name }: Observed) => `${name}.observed`;

function useLanes(traceId: number, { header }: TraceInfo, range: Range, pixels: number) {
  const query = useTraceView(traceId, range, affordable(pixels, [header]));
  const { data } = query;
  const drawn = useMemo(
    () => data && { lanes: lanesOf(data.view, header), range: data.range },
    [data, header],
  );
  return { query, drawn };
}
