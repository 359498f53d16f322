// SPDX-License-Identifier: Apache-2.0
import { Button, NativeSelect, NumberInput } from "@mantine/core";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { formatCount } from "../format/units";
import { withoutFlags } from "../imports/advice";
import { type Address, useAddress } from "../shell/useAddress";
import { NO_SELECTION, WHOLE_TRACE } from "../timeline/address";
import { navigatorOf } from "../timeline/navigator";
import { minSpanAt } from "../timeline/viewport";
import { TracesTrail } from "../traces/TracesTrail";
import { ButtonLink } from "../ui/buttons";
import { Empty } from "../ui/Empty";
import { Loading } from "../ui/Loaded";
import { ErrorNotice, Warnings } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import type { OverlayView } from "./address";
import { MAX_OVERLAID } from "./buttons";
import { PhaseDifferences, RangeDifferences } from "./DifferencePanels";
import { unionOf } from "./lineup";
import { OverlayPlot } from "./OverlayPlot";
import { type Lineup, useLineup } from "./queries";
import { SeriesChoice } from "./SeriesChoice";

const route = getRouteApi("/lab/traces/overlay");

/** Times mean something else once the traces are lined up anew. */
const REALIGNED = { ...WHOLE_TRACE, ...NO_SELECTION, marker: undefined, occurrence: undefined };

type Props = { address: Address<OverlayView> };

export function OverlayPage() {
  const address = useAddress(route.useSearch(), route.useNavigate());
  const { traces = [] } = address.view;
  if (traces.length >= 2 && traces.length <= MAX_OVERLAID) {
    return <Overlay key={traces.join()} address={address} traces={traces} />;
  }
  return (
    <Frame traces={traces}>
      <Panel>
        <Empty>An overlay takes from 2 to {MAX_OVERLAID} traces. Choose them first.</Empty>
      </Panel>
    </Frame>
  );
}

function Frame(props: { traces: number[]; actions?: ReactNode; children: ReactNode }) {
  const { traces, actions, children } = props;
  return (
    <Page
      title="Overlay"
      trail={<TracesTrail />}
      summary={formatCount(traces.length, "trace")}
      actions={
        <>
          {actions}
          <ButtonLink variant="default" to="/traces" search={{ chosen: traces }}>
            Choose traces
          </ButtonLink>
        </>
      }
    >
      {children}
    </Page>
  );
}

function Overlay({ address, traces }: Props & { traces: number[] }) {
  const { marker, occurrence } = address.view;
  const { data: lineup, error, refetch } = useLineup(traces, marker, occurrence);
  // Only times from a marker mean the same in a run's other series.
  const swap = (traces: number[]) => address.go({ ...(marker ? {} : REALIGNED), traces });
  const actions = lineup && (
    <>
      <SeriesChoice members={lineup.members} onChange={swap} />
      <AnchorChoice address={address} lineup={lineup} />
    </>
  );
  return (
    <Frame traces={traces} actions={actions}>
      <ErrorNotice title="These traces cannot be overlaid" error={error} onRetry={refetch} />
      {!lineup && error && marker !== undefined && (
        <Button variant="default" w="fit-content" onClick={() => address.go(REALIGNED)}>
          Line them up on their starts
        </Button>
      )}
      {!lineup && !error && <Loading />}
      {lineup && <Comparison address={address} lineup={lineup} />}
    </Frame>
  );
}

function AnchorChoice({ address: { view, go }, lineup }: Props & { lineup: Lineup }) {
  const { marker, occurrence = 1 } = view;
  const counts = lineup.members.map(
    ({ info }) => info.markers.filter(({ name, kind }) => name === marker && kind !== "end").length,
  );
  const most = Math.min(...counts);
  return (
    <>
      <NativeSelect
        size="xs"
        maw={280}
        aria-label="Line up on"
        data={[
          { value: "", label: "Line up on their starts" },
          ...lineup.anchors.map((name) => ({ value: name, label: `Line up on ${name}` })),
        ]}
        value={marker ?? ""}
        onChange={({ target }) => go({ ...REALIGNED, marker: target.value || undefined })}
      />
      {most > 1 && (
        <>
          <NumberInput
            size="xs"
            w={72}
            aria-label="Occurrence"
            allowDecimal={false}
            clampBehavior="strict"
            min={1}
            max={most}
            value={occurrence}
            onChange={(count) => typeof count === "number" && go({ occurrence: count })}
          />
          <span className="muted">of {most}</span>
        </>
      )}
    </>
  );
}

function Comparison({ address, lineup }: Props & { lineup: Lineup }) {
  const { members, anchor } = lineup;
  const navigator = navigatorOf(address, {
    extent: unionOf(members),
    minSpan: Math.min(...members.map(({ info }) => minSpanAt(info.header.rate_hz))),
    growing: false,
  });
  const own = members.flatMap(({ trace, info }) =>
    info.notes.warnings.map((warning) => `Trace ${trace.id}: ${withoutFlags(warning)}`),
  );
  const zero = anchor ? `occurrence ${anchor.occurrence} of ${anchor.name}` : "its first sample";
  return (
    <>
      <Warnings warnings={[...lineup.warnings, ...own]} />
      <OverlayPlot {...{ lineup, address, navigator }} note={`In each, time 0 is ${zero}`} />
      <RangeDifferences {...{ lineup, navigator }} onReorder={(traces) => address.go({ traces })} />
      <PhaseDifferences lineup={lineup} />
    </>
  );
}
