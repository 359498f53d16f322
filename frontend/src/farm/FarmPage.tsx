// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { hasStatus } from "../api/errors";
import type { Board } from "../api/generated";
import { queries } from "../api/queries";
import { CampaignTable, NewCampaignButton } from "../campaigns/CampaignTable";
import { Templates } from "../campaigns/Templates";
import { formatCount } from "../format/units";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { BoardCard } from "./BoardCard";
import classes from "./farm.module.css";
import { useRecentPower } from "./LivePower";

const RECENT_CAMPAIGNS = 8;

export function FarmPage() {
  const boards = useQuery(queries.boards());
  const campaigns = useQuery(queries.campaigns(1));
  const idle = boards.data?.filter((board) => board.state === "idle").length;
  return (
    <Page
      title="Farm"
      summary={boards.data && `${formatCount(boards.data.length, "board")}, ${idle} idle`}
      actions={<NewCampaignButton />}
    >
      <Loaded query={boards}>{(rows) => <Boards boards={rows} />}</Loaded>
      {campaigns.data?.total === 0 ? (
        <Templates note="Nothing has run here yet. Open one of these and press Run." />
      ) : (
        <Panel title="Recent campaigns" actions={<Link to="/campaigns">All campaigns</Link>}>
          <Loaded query={campaigns}>
            {(page) => <CampaignTable campaigns={page.items.slice(0, RECENT_CAMPAIGNS)} />}
          </Loaded>
        </Panel>
      )}
    </Page>
  );
}

function Boards({ boards }: { boards: Board[] }) {
  const power = useRecentPower();
  if (boards.length === 0) {
    return (
      <Panel>
        <Empty>
          No lab host has reported a board. <code>boardyard doctor</code> says what is missing.
        </Empty>
      </Panel>
    );
  }
  return (
    <>
      {!hasStatus(power.error, null) && (
        <ErrorNotice
          title="Live power is not available"
          error={power.error}
          onRetry={power.refetch}
        />
      )}
      <div className={classes.boards}>
        {boards.map((board) => (
          <BoardCard key={board.name} board={board} window={power.error ? undefined : power.data} />
        ))}
      </div>
    </>
  );
}
