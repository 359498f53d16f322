// SPDX-License-Identifier: Apache-2.0
import { Stack } from "@mantine/core";
import { useMemo, useRef } from "react";
import { hasStatus } from "../api/errors";
import type { TraceInfo } from "../api/generated";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Columns, Panel } from "../ui/Panel";
import { PhaseTable } from "./PhaseTable";
import { useTraceInfo } from "./queries";
import { RangeTable } from "./RangeTable";
import { TracePanel } from "./TracePanel";
import type { Navigator } from "./useGestures";
import { useViewport } from "./useViewport";
import { minSpanAt, type Range, rangeOf, type Viewport, viewportOf } from "./viewport";

type Props = {
  traceId: number;
  /** Whether its writer may still be at work. An unfinished trace alone does not say so. */
  live: boolean;
  viewport: Viewport;
  onViewportChange: (viewport: Viewport) => void;
};

/** A trace's charts and figures. The caller keeps the viewport, typically in its URL. */
export function TraceViewer(props: Props) {
  const query = useTraceInfo(props.traceId);
  const info = query.data;
  if (!info || info.start_ns === null || info.end_ns === null) {
    return (
      <Panel title="Power trace">
        <Loaded query={query}>
          {() => (
            <Empty>{props.live ? "Waiting for samples." : "This trace has no samples."}</Empty>
          )}
        </Loaded>
      </Panel>
    );
  }
  return (
    <Stack gap={12}>
      {!hasStatus(query.error, null) && <ErrorNotice error={query.error} onRetry={query.refetch} />}
      <Explorer {...props} info={info} start={info.start_ns} end={info.end_ns} />
    </Stack>
  );
}

function Explorer(props: Props & Range & { info: TraceInfo }) {
  const { traceId, info, start, end } = props;
  const [viewport, setViewport] = useViewport(props.viewport, props.onViewportChange);
  const charts = useRef<HTMLDivElement>(null);
  const growing = props.live && !info.finished;
  const minSpan = minSpanAt(info.header.rate_hz);
  const navigator = useMemo((): Navigator => {
    const limits = { extent: { start, end }, minSpan, growing };
    const show = (range: Range) => setViewport(viewportOf(range, limits));
    return { limits, range: rangeOf(viewport, limits), show };
  }, [start, end, minSpan, growing, viewport, setViewport]);

  function reveal(range: Range) {
    navigator.show(range);
    charts.current?.scrollIntoView({ block: "nearest" });
  }

  return (
    <>
      {info.notes.warnings.length > 0 && (
        <Notice tone="warn">{info.notes.warnings.join("\n")}</Notice>
      )}
      <div ref={charts} style={{ scrollMarginTop: 58 }}>
        <TracePanel traceId={traceId} info={info} navigator={navigator} />
      </div>
      <Columns>
        <PhaseTable traceId={traceId} info={info} onZoom={reveal} />
        <RangeTable traceId={traceId} range={navigator.range} />
      </Columns>
    </>
  );
}
