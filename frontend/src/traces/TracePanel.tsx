// SPDX-License-Identifier: Apache-2.0
import { Box, Button } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { ArrowLeft, ArrowRight, ZoomIn, ZoomOut } from "lucide-react";
import type { TraceInfo } from "../api/generated";
import { formatNs, formatValue } from "../format/units";
import { ActionButton, IconButton } from "../ui/buttons";
import { Loaded } from "../ui/Loaded";
import { Badge, OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { GUTTER_PX } from "./plot";
import { useTraceView } from "./queries";
import { Timeline } from "./Timeline";
import classes from "./traces.module.css";
import { movesOf, type Navigator } from "./useGestures";
import { isFollowing, spanOf } from "./viewport";

/** A moving view asks for fewer buckets, to leave the cores to the board. Spikes still show. */
const PIXELS_PER_LIVE_BUCKET = 3;
const MAX_PIXELS = 4096;
const MIN_WIDTH_PX = 200;

type Props = { traceId: number; info: TraceInfo; navigator: Navigator };

export function TracePanel({ traceId, info, navigator }: Props) {
  const { ref, width } = useElementSize();
  const { range, limits } = navigator;
  const following = isFollowing(range, limits);
  const moves = movesOf(navigator);
  const toolbar = (
    <>
      {following && <Badge tone="busy">live</Badge>}
      {limits.growing && !following && (
        <Button variant="default" onClick={moves.follow}>
          Follow live
        </Button>
      )}
      <IconButton label="Pan earlier" onClick={moves.earlier}>
        <ArrowLeft />
      </IconButton>
      <IconButton label="Pan later" onClick={moves.later}>
        <ArrowRight />
      </IconButton>
      <IconButton label="Zoom in" onClick={moves.zoomIn}>
        <ZoomIn />
      </IconButton>
      <IconButton label="Zoom out" onClick={moves.zoomOut}>
        <ZoomOut />
      </IconButton>
      <ActionButton
        variant="default"
        whyNot={spanOf(range) < spanOf(limits.extent) ? undefined : "The whole trace is in view."}
        onClick={moves.reset}
      >
        Reset zoom
      </ActionButton>
    </>
  );
  return (
    <Panel title="Power trace" note={<Sampling info={info} />} actions={toolbar}>
      <Box ref={ref} mr={14} miw={MIN_WIDTH_PX}>
        {width > 0 && (
          <Charts traceId={traceId} info={info} navigator={navigator} width={Math.floor(width)} />
        )}
      </Box>
      <div className={classes.footer}>
        <span>Line: mean. Band: minimum to maximum. Source: {info.header.source}</span>
        <span>Drag or scroll to zoom, shift-drag to pan, double-click to reset</span>
      </div>
    </Panel>
  );
}

function Charts({ traceId, info, navigator, width }: Props & { width: number }) {
  const { range, limits } = navigator;
  const following = isFollowing(range, limits);
  const coarseness = following ? PIXELS_PER_LIVE_BUCKET : 1;
  const pixels = Math.min(MAX_PIXELS, Math.ceil((width - GUTTER_PX) / coarseness));
  return (
    <Loaded query={useTraceView(traceId, range, pixels)}>
      {(answer) => (
        <Timeline
          info={info}
          view={answer.view}
          // A gesture moves the axis at once. Growth waits for its samples, or it would look like a gap.
          range={following ? answer.range : range}
          navigator={navigator}
          width={width}
        />
      )}
    </Loaded>
  );
}

function Sampling({ info: { header, notes } }: { info: TraceInfo }) {
  const resolution = notes.resolution_ns ?? header.resolution_ns;
  const facts = [
    header.rate_hz ? `Sampled at ${formatValue(header.rate_hz, "Hz")}` : "Unevenly sampled",
    `true resolution ${resolution === null ? "not known" : formatNs(resolution)}`,
    notes.longest_stall_ns && `longest stall ${formatNs(notes.longest_stall_ns)}`,
  ];
  return (
    <>
      <OriginTag origin={header.origin} />
      &ensp;{facts.filter(Boolean).join(" · ")}
    </>
  );
}
