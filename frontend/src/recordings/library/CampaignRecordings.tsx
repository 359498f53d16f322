// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { BuildIntoImage } from "../../builds/BuildIntoImage";
import { DataTable } from "../../ui/DataTable";
import { LoadedRows } from "../../ui/LoadedRows";
import { Panel } from "../../ui/Panel";
import { recordingQueries } from "../queries";
import { RECORDING_COLUMNS } from "./columns";

/** Shows nothing until a run has passed that kept a recording. */
export function CampaignRecordings({ campaignId }: { campaignId: number }) {
  const [page, setPage] = useState(1);
  const query = useQuery(recordingQueries.ofCampaign(campaignId, page));
  if (!query.data?.total && !query.error) return null;
  return (
    <Panel
      title="Recordings"
      note="Of the passed runs, the newest of each name"
      actions={<BuildIntoImage source={{ recordings_of: campaignId }} />}
    >
      <LoadedRows query={query} page={page} onPage={setPage}>
        {(rows) => (
          <DataTable
            label="Recordings"
            rows={rows}
            columns={RECORDING_COLUMNS}
            rowKey={({ id }) => id}
            empty={null}
          />
        )}
      </LoadedRows>
    </Panel>
  );
}
