// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { MemberLink } from "../accounts/MemberLink";
import { api } from "../api/client";
import type { Campaign, Overview } from "../api/generated";
import { liveKey, queries, read } from "../api/queries";
import { shownState } from "../api/states";
import { NewCampaignButton } from "../campaigns/CampaignTable";
import { RunProgress } from "../campaigns/RunProgress";
import { Farm } from "../farm/Farm";
import { formatCount } from "../format/units";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { StateBadge } from "../ui/labels";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Elapsed } from "../ui/times";
import { MentionList } from "./MentionList";
import classes from "./overview.module.css";

const overviewQuery = read(
  liveKey(
    [
      "campaigns",
      "boards",
      "builds",
      "catalog",
      "schedules",
      "images",
      "traces",
      "recordings",
      "reports",
    ],
    null,
    "overview",
  ),
  () => api.GET("/api/overview"),
);

export function OverviewPage() {
  const isNew = useQuery(queries.campaigns(1)).data?.total === 0;
  return (
    <Page title="Overview" actions={<NewCampaignButton />}>
      {isNew && <Welcome />}
      <Loaded query={useQuery(overviewQuery)}>{(overview) => <Answers {...overview} />}</Loaded>
      <Farm />
    </Page>
  );
}

function Welcome() {
  const open = (
    <MemberLink to="/campaigns/new" search={{ template: "first-light" }}>
      Open first-light
    </MemberLink>
  );
  return (
    <Notice tone="busy" title="Nothing has run here yet" action={open}>
      The ready-made campaign first-light boots a virtual board and shows its power. Open it, and
      press Run.
    </Notice>
  );
}

function Answers({ running, unfinished, building, troubles, news }: Overview) {
  const unlisted = unfinished - running.length;
  return (
    <div className={classes.answers}>
      <Panel
        title="Running"
        note={unlisted > 0 && `and ${formatCount(unlisted, "other")}`}
        actions={<Link to="/campaigns">All campaigns</Link>}
      >
        {running.length > 0 && (
          <ul className={classes.list}>
            {running.map((campaign) => (
              <RunningCampaign key={campaign.id} campaign={campaign} />
            ))}
          </ul>
        )}
        {building.length > 0 && <MentionList mentions={building} tagged />}
        {running.length + building.length === 0 && <Empty>Nothing is running.</Empty>}
      </Panel>
      <Panel title="Needs attention">
        {troubles.length > 0 ? (
          <MentionList mentions={troubles} tagged />
        ) : (
          <Empty>Nothing is known to be broken.</Empty>
        )}
      </Panel>
      <Panel title="New">
        {news.length > 0 ? (
          <MentionList mentions={news} tagged />
        ) : (
          <Empty>Results, images, imports and reports appear here.</Empty>
        )}
      </Panel>
    </div>
  );
}

function RunningCampaign({ campaign }: { campaign: Campaign }) {
  const { id, name, owner, created_at } = campaign;
  return (
    <li>
      <div className={classes.heading}>
        <Link to="/campaigns/$id" params={{ id }}>
          {name} #{id}
        </Link>
        <StateBadge state={shownState(campaign)} />
        <span className={classes.aside}>
          {owner} · <Elapsed from={created_at} to={null} />
        </span>
      </div>
      <div className={classes.detail}>
        <RunProgress campaign={campaign} width={120} />
      </div>
    </li>
  );
}
