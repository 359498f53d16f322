// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { Pin } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { PinButton } from "./PinButton";
import { storageQueries } from "./queries";

function kindOf({ campaign_id, trace_id, recording_id }: Pin) {
  if (campaign_id) return "Campaign";
  if (trace_id) return "Trace";
  return recording_id ? "Recording" : "Image";
}

const COLUMNS: Column<Pin>[] = [
  { header: "Name", cell: (pin) => <PinnedLink {...pin} /> },
  { header: "Kind", cell: kindOf },
  { header: "Pinned by", cell: ({ pinned_by }) => pinned_by },
  { header: "Since", cell: ({ pinned_at }) => <Moment at={pinned_at} /> },
  { header: "Pin", narrow: true, cell: (pin) => <PinButton target={pin} size="compact-xs" /> },
];

export function PinsPanel() {
  return (
    <Panel title="Pinned">
      <Loaded query={useQuery(storageQueries.pins())}>
        {(pins) => (
          <DataTable
            label="Pinned"
            rows={pins}
            columns={COLUMNS}
            rowKey={({ id }) => id}
            empty={
              <Empty>
                Nothing is pinned. Pin a campaign, trace, recording or image on its page.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Panel>
  );
}

function PinnedLink({ name, campaign_id, trace_id, recording_id, image_id }: Pin) {
  if (image_id) {
    return (
      <Link to="/images/$name/$digest" params={{ name, digest: image_id }}>
        {name}
      </Link>
    );
  }
  return (
    <Link
      to={campaign_id ? "/campaigns/$id" : trace_id ? "/traces/$id" : "/recordings/$id"}
      params={{ id: campaign_id ?? trace_id ?? recording_id ?? 0 }}
    >
      {name}
    </Link>
  );
}
