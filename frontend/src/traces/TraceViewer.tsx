// SPDX-License-Identifier: Apache-2.0
import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { hasStatus } from "../api/errors";
import type { TraceInfo } from "../api/generated";
import { withoutFlags } from "../imports/advice";
import type { Address } from "../shell/useAddress";
import { IntervalPanel } from "../timeline/intervals/IntervalPanel";
import { navigatorOf } from "../timeline/navigator";
import { spellSeconds } from "../timeline/ticks";
import { minSpanAt, type Range } from "../timeline/viewport";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice, Notice, Warnings } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { type Baseline, baselineOf, type ViewerView, withBaseline } from "./address";
import { type Companions, NO_COMPANIONS, useIntervals, useObserved } from "./companions";
import { gistOf, measurandsOf, whyNoEnergy } from "./figures";
import { IdleChoice } from "./IdleChoice";
import { ObservedPanel } from "./ObservedPanel";
import { PhasePanel } from "./PhasePanel";
import { traceQueries, useRangeFigures } from "./queries";
import { RangePanel } from "./RangePanel";
import { TracePanel } from "./TracePanel";
import classes from "./traces.module.css";

type Props = {
  traceId: number;
  /** Whether its writer may still be at work. An unfinished trace alone does not say so. */
  live: boolean;
  /** Those of the trace's board, among which it may itself be. */
  companions?: Companions;
  address: Address<ViewerView>;
};

/** A trace's charts and figures. */
export function TraceViewer(props: Props) {
  const query = useQuery(traceQueries.info(props.traceId));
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
      <Explorer {...props} info={info} extent={{ start: info.start_ns, end: info.end_ns }} />
    </Stack>
  );
}

function Explorer({
  traceId,
  live,
  companions = NO_COMPANIONS,
  address,
  info,
  extent,
}: Props & { info: TraceInfo; extent: Range }) {
  const { header } = info;
  const { at, phase } = address.view;
  const navigator = navigatorOf(address, {
    extent,
    minSpan: minSpanAt(header.rate_hz),
    growing: live && !info.finished,
  });
  const gauge = { id: traceId, info, idle: baselineOf(address.view) };
  const setIdle = (idle: Baseline) => address.go(withBaseline(idle));
  const { selection, range } = navigator;
  const measured = useRangeFigures(gauge, selection, range);
  const found = measured.data;
  const current = found?.start_ns === selection?.start && found?.end_ns === selection?.end;
  const noEnergy = whyNoEnergy(header);
  const itself = companions.series.find(({ id }) => id === traceId);
  const { lanesId, series } = itself ? NO_COMPANIONS : companions;
  const lanes = useIntervals(lanesId);
  const intervals = lanes.data;
  const { observed, error } = useObserved(series);
  const title = measurandsOf(header).has("power") ? "Power trace" : "Trace";

  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (at !== undefined) top.current?.scrollIntoView({ block: "nearest" });
  }, [at]);

  return (
    <>
      <Warnings warnings={info.notes.warnings.map(withoutFlags)} />
      <ErrorNotice title="The lanes cannot be shown" error={lanes.error} onRetry={lanes.refetch} />
      <ErrorNotice title="An observed series cannot be shown" error={error} />
      {noEnergy && (
        <Notice tone="busy">
          {noEnergy}
          {header.origin === "imported" &&
            measurandsOf(header).has("current") &&
            " To get them, import the file again and give its voltage."}
        </Notice>
      )}
      {at !== undefined &&
        (at < extent.start || (at > extent.end && !navigator.limits.growing)) && (
          <Notice tone="busy">
            The log line at {spellSeconds(at)} s came{" "}
            {at < extent.start ? "before the first" : "after the last"} sample.
          </Notice>
        )}
      <div className={classes.charts}>
        <div ref={top} className={classes.chartsTop} />
        <TracePanel
          {...{ traceId, info, observed, intervals, address, navigator }}
          title={itself ? `${itself.name}, as software observed it` : title}
          selectionNote={found && current ? gistOf(found) : undefined}
          actions={
            (gauge.idle !== null || measurandsOf(header).has("power")) && (
              <IdleChoice gauge={gauge} onChange={setIdle} />
            )
          }
        />
      </div>
      <RangePanel {...{ header, measured, navigator }} onIdleChange={setIdle} />
      {observed.length > 0 && <ObservedPanel {...{ observed, navigator }} />}
      {intervals && <IntervalPanel {...{ intervals, navigator }} />}
      {(info.phases.length > 0 || navigator.limits.growing) && (
        <PhasePanel
          gauge={gauge}
          opened={phase}
          onOpen={(name) => address.move({ phase: name })}
          onVisit={({ start_ns: start, end_ns: end, phases }) => {
            // Selecting several occurrences would count the time between them too.
            (phases > 1 ? navigator.reveal : navigator.visit)({ start, end });
            top.current?.scrollIntoView({ block: "nearest" });
          }}
        />
      )}
    </>
  );
}
