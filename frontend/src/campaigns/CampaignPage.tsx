// SPDX-License-Identifier: Apache-2.0
import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import type { CampaignDetail } from "../api/generated";
import { queries } from "../api/queries";
import { shownState } from "../api/states";
import { BuildNotices } from "../builds/BuildNotices";
import { CoveragePanel } from "../coverage/CoveragePanel";
import { formatRoughly } from "../format/time";
import { PinButton } from "../storage/PinButton";
import { RemovedNotice } from "../storage/RemovedNotice";
import { LoadedPage } from "../ui/LoadedPage";
import { StateBadge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Elapsed, Moment } from "../ui/times";
import { CampaignActions, useSteering } from "./CampaignActions";
import { CampaignExhibits } from "./CampaignExhibits";
import { CampaignSummary, Verdicts } from "./CampaignSummary";
import { CampaignViews } from "./CampaignViews";
import { RunList } from "./RunList";
import { RunProgress } from "./RunProgress";

export function CampaignPage() {
  const { id } = useParams({ from: "/lab/campaigns/$id" });
  return (
    <LoadedPage query={useQuery(queries.campaign(id))}>
      {(campaign) => <Campaign key={id} campaign={campaign} />}
    </LoadedPage>
  );
}

function Campaign({ campaign }: { campaign: CampaignDetail }) {
  const { id, experiment, owner, created_at, finished_at, remaining_s, spec } = campaign;
  const hasResults = Object.keys(campaign.exhibits).length + campaign.views.length > 0;
  const steering = useSteering(campaign);
  return (
    <Page
      title={campaign.name}
      trail={<Link to="/campaigns">Campaigns</Link>}
      status={<StateBadge state={shownState(campaign)} />}
      summary={
        <>
          #{id} · {experiment} · {owner} · <Moment at={created_at} /> ·{" "}
          <Elapsed from={created_at} to={finished_at} />
          {remaining_s !== null && ` · about ${formatRoughly(remaining_s)} left`}
        </>
      }
      actions={
        <>
          <PinButton target={{ campaign_id: id }} />
          <CampaignActions campaign={campaign} steering={steering} />
        </>
      }
    >
      <ErrorNotice error={steering.error} />
      <BuildNotices builds={campaign.builds} />
      <RemovedNotice campaignId={id} />
      {spec.description && <Text>{spec.description}</Text>}
      <Verdicts campaign={campaign} />
      {hasResults && (
        <Group gap={10}>
          <RunProgress campaign={campaign} width={200} />
          <a href="#runs">Go to the runs</a>
        </Group>
      )}
      <CoveragePanel campaign={campaign} />
      <CampaignExhibits campaign={campaign} />
      <CampaignViews campaign={campaign} />
      <div id="runs" style={{ scrollMarginTop: 58 }}>
        <RunList campaign={campaign} />
      </div>
      <CampaignSummary campaign={campaign} />
    </Page>
  );
}
