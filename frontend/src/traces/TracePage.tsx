// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { TraceListing } from "../api/generated";
import { queries } from "../api/queries";
import { formatBytes, formatNs } from "../format/units";
import { OverlayWith } from "../overlays/buttons";
import { useAddress } from "../shell/useAddress";
import { PinButton } from "../storage/PinButton";
import { ButtonLink } from "../ui/buttons";
import { Empty } from "../ui/Empty";
import { LoadedPage } from "../ui/LoadedPage";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { companionsIn } from "./companions";
import { ImportActions } from "./ImportActions";
import { settingsOf, titleOf } from "./names";
import { traceQueries } from "./queries";
import { TracesTrail } from "./TracesTrail";
import { TraceViewer } from "./TraceViewer";

const route = getRouteApi("/lab/traces/$id");

export function TracePage() {
  const { id } = route.useParams();
  const listing = useQuery(traceQueries.listing(id));
  return <LoadedPage query={listing}>{(trace) => <Trace key={id} trace={trace} />}</LoadedPage>;
}

function Trace({ trace }: { trace: TraceListing }) {
  const navigate = route.useNavigate();
  const address = useAddress(route.useSearch(), navigate);
  const { id, run, duration_s, size, live } = trace;
  const detail = useQuery({ ...queries.run(run?.run_id ?? 0), enabled: run !== null });
  const companions = companionsIn(detail.data, trace);
  const facts = [
    `Trace ${id}`,
    run?.campaign_name,
    settingsOf(trace),
    !live && duration_s !== null && formatNs(duration_s * 1e9),
    !live && formatBytes(size),
  ];
  return (
    <Page
      title={titleOf(trace)}
      trail={<TracesTrail />}
      summary={
        <>
          {facts.filter(Boolean).join(" · ")} · <Moment at={trace.created_at} />
        </>
      }
      actions={
        <>
          <PinButton target={{ trace_id: id }} />
          <OverlayWith traceId={id} />
          {run ? (
            <ButtonLink
              variant="default"
              to="/runs/$id"
              params={{ id: run.run_id }}
              search={{ ...address.view, attempt: run.attempt, trace: companions.traceId ?? id }}
            >
              Open its run
            </ButtonLink>
          ) : (
            <ImportActions
              trace={trace}
              onDeleted={() => navigate({ to: "/traces", search: {} })}
            />
          )}
        </>
      }
    >
      {size > 0 ? (
        <TraceViewer traceId={id} {...{ live, companions, address }} />
      ) : (
        <Panel>
          <Empty>{live ? "Waiting for samples." : "This trace has no samples."}</Empty>
        </Panel>
      )}
    </Page>
  );
}
