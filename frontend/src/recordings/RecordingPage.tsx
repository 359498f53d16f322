// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Columns2 } from "lucide-react";
import type { RecordingListing } from "../api/generated";
import { formatNs } from "../format/units";
import { useAddress } from "../shell/useAddress";
import { PinButton } from "../storage/PinButton";
import { ButtonLink } from "../ui/buttons";
import { LoadedPage } from "../ui/LoadedPage";
import { OriginTag } from "../ui/labels";
import { Notice, Warnings } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Inspector } from "./Inspector";
import { InspectionContext } from "./inspection";
import { RecordingActions } from "./library/RecordingActions";
import { recordingQueries } from "./queries";
import { RecordingsTrail } from "./RecordingsTrail";
import { VerdictBadges } from "./soundness";
import type { Summary } from "./types";

const route = getRouteApi("/lab/recordings/$id");

export function RecordingPage() {
  const { id } = route.useParams();
  const listing = useQuery(recordingQueries.listing(id));
  return <LoadedPage query={listing}>{(it) => <Recording key={id} listing={it} />}</LoadedPage>;
}

function factsOf({ device, format, system, duration_ns }: Summary): string {
  const kind = system === "log" ? `${format} log` : system;
  return [device, kind, duration_ns !== null && formatNs(duration_ns)].filter(Boolean).join(" · ");
}

function Recording({ listing }: { listing: RecordingListing }) {
  const { id, name, summary, damage, run } = listing;
  const navigate = route.useNavigate();
  const address = useAddress(route.useSearch(), navigate);
  const verdict = useQuery({ ...recordingQueries.verdict(id), enabled: summary !== null });
  return (
    <Page
      title={name}
      trail={<RecordingsTrail />}
      status={verdict.data && <VerdictBadges verdict={verdict.data} />}
      summary={
        summary && (
          <>
            <OriginTag origin={summary.origin} /> {factsOf(summary)}
          </>
        )
      }
      actions={
        <>
          <ButtonLink
            variant="default"
            leftSection={<Columns2 />}
            to="/recordings"
            search={{ chosen: [id] }}
          >
            Compare…
          </ButtonLink>
          {run && (
            <ButtonLink
              variant="default"
              to="/runs/$id"
              params={{ id: run.run_id }}
              search={{ tab: "results", attempt: run.attempt }}
            >
              Open its run
            </ButtonLink>
          )}
          <PinButton target={{ recording_id: id }} />
          <RecordingActions
            listing={listing}
            onDeleted={() => navigate({ to: "/recordings", search: {} })}
          />
        </>
      }
    >
      {summary ? (
        <InspectionContext value={{ ...address, id, summary }}>
          <Warnings warnings={summary.warnings} />
          <Inspector verdict={verdict} />
        </InspectionContext>
      ) : (
        <Notice tone="bad" title="This recording cannot be read">
          {damage}
        </Notice>
      )}
    </Page>
  );
}
