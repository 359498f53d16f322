// SPDX-License-Identifier: Apache-2.0
import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { api, unwrap } from "../api/client";
import type { CampaignDetail } from "../api/generated";
import { queries } from "../api/queries";
import { whyNotCancel } from "../api/states";
import { ButtonLink } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { LoadedPage } from "../ui/LoadedPage";
import { StateBadge } from "../ui/labels";
import { Page } from "../ui/Page";
import { Elapsed, Moment } from "../ui/times";
import { CampaignSummary } from "./CampaignSummary";
import { ResultsMenu } from "./ResultsMenu";
import { RunList } from "./RunList";

export function CampaignPage() {
  const { id } = useParams({ from: "/lab/campaigns/$id" });
  return (
    <LoadedPage query={useQuery(queries.campaign(id))}>
      {(campaign) => (
        <Page
          title={campaign.name}
          trail={<Link to="/campaigns">Campaigns</Link>}
          status={<StateBadge state={campaign.state} />}
          summary={
            <>
              #{id} · {campaign.experiment} · {campaign.owner} · <Moment at={campaign.created_at} />{" "}
              · <Elapsed from={campaign.created_at} to={campaign.finished_at} />
            </>
          }
          actions={<Actions campaign={campaign} />}
        >
          {campaign.spec.description && <Text>{campaign.spec.description}</Text>}
          <RunList campaign={campaign} />
          <CampaignSummary campaign={campaign} />
        </Page>
      )}
    </LoadedPage>
  );
}

function Actions({ campaign }: { campaign: CampaignDetail }) {
  const params = { path: { campaign_id: campaign.id } };
  return (
    <>
      <ConfirmButton
        label="Cancel campaign"
        question={`Cancel ${campaign.name}?`}
        consequence="Its running runs stop and its queued runs never start. Finished runs keep their results."
        whyNot={whyNotCancel(campaign.state)}
        action={() => unwrap(api.POST("/api/campaigns/{campaign_id}/cancel", { params }))}
      />
      <ButtonLink to="/campaigns/new" search={{ copy: campaign.id }} variant="default">
        Edit and run again
      </ButtonLink>
      <ResultsMenu campaignId={campaign.id} />
    </>
  );
}
