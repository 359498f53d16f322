// SPDX-License-Identifier: Apache-2.0
import { type ReactNode, useMemo, useState } from "react";
import type { TraceInfo } from "../api/generated";
import type { Address } from "../shell/useAddress";
import type { TimelineView } from "../timeline/address";
import { gapSet } from "../timeline/Gaps";
import { hiddenAtFirst, lanesOf } from "../timeline/lanes";
import type { Navigator } from "../timeline/navigator";
import type { Scene } from "../timeline/Timeline";
import { TimelinePanel } from "../timeline/TimelinePanel";
import type { Range } from "../timeline/viewport";
import { OriginTag } from "../ui/labels";
import { seriesColor } from "../ui/palette";
import { ExportMenu } from "./ExportMenu";
import { measurandsOf } from "./figures";
import { provenanceOf, samplingOf } from "./provenance";
import { affordable, useTraceView } from "./queries";

/** A moving view asks for fewer buckets, to leave the cores to the board. Spikes still show. */
const PIXELS_PER_COARSE_BUCKET = 3;

type Props = {
  traceId: number;
  info: TraceInfo;
  address: Address<TimelineView>;
  navigator: Navigator;
  actions: ReactNode;
  selectionNote: string | undefined;
};

export function TracePanel({ traceId, info, address, navigator, actions, selectionNote }: Props) {
  const [pixels, setPixels] = useState(0);
  const coarse = Math.ceil(pixels / PIXELS_PER_COARSE_BUCKET);
  const near = useLanes(traceId, info, navigator.range, navigator.following ? coarse : pixels);
  const whole = useLanes(traceId, info, navigator.limits.extent, coarse).drawn;
  const marks = useMemo(() => ({ gaps: [gapSet(info.gaps)], marked: { info, zero: 0 } }), [info]);
  const scene: Scene | undefined = near.drawn && {
    ...near.drawn,
    ...marks,
    selectionNote,
    whole: whole?.lanes[0] && { lane: whole.lanes[0], range: whole.range },
    colorsOf: ({ key }) => [seriesColor(near.drawn?.lanes.findIndex((l) => l.key === key) ?? 0)],
  };
  return (
    <TimelinePanel
      title={measurandsOf(info.header).has("power") ? "Power trace" : "Trace"}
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

function useLanes(traceId: number, { header }: TraceInfo, range: Range, pixels: number) {
  const query = useTraceView(traceId, range, affordable(pixels, [header]));
  const { data } = query;
  const drawn = useMemo(
    () => data && { lanes: lanesOf(data.view, header), range: data.range },
    [data, header],
  );
  return { query, drawn };
}
