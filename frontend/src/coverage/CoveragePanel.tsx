// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import type { CampaignDetail } from "../api/generated";
import { BuildIntoImage } from "../builds/BuildIntoImage";
import { CampaignRecordings } from "../recordings/library/CampaignRecordings";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { CoverageGrid } from "./CoverageGrid";
import classes from "./coverage.module.css";
import { coverageQueries } from "./queries";
import { RequestField } from "./RequestField";

/** Recordings that are not templates cover nothing, and are only listed. */
export function CoveragePanel({ campaign }: { campaign: CampaignDetail }) {
  const query = useQuery(coverageQueries.coverage(campaign.id));
  if (query.isPending) return null;
  if (query.data?.groups.length === 0) return <CampaignRecordings campaignId={campaign.id} />;
  return (
    <Panel
      title="Coverage"
      note="The requests that this campaign's templates can serve, by their own constraints"
      actions={<BuildIntoImage source={{ recordings_of: campaign.id }} />}
    >
      <Loaded query={query}>
        {({ groups }) => (
          <>
            <div className={classes.groups}>
              {groups.map((group) => (
                <CoverageGrid key={`${group.key} ${group.value}`} {...{ group, campaign }} />
              ))}
            </div>
            <RequestField campaign={campaign} example={groups[0]?.example} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
