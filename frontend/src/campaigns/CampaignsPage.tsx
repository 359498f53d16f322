// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { queries } from "../api/queries";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { Panel } from "../ui/Panel";
import { CampaignTable, NewCampaignButton } from "./CampaignTable";
import { Templates } from "./Templates";

const route = getRouteApi("/lab/campaigns");

export function CampaignsPage() {
  const { page = 1 } = route.useSearch();
  const navigate = route.useNavigate();
  const campaigns = useQuery(queries.campaigns(page));
  return (
    <Page title="Campaigns" actions={<NewCampaignButton />}>
      <Templates />
      <Panel title="History" note="Newest first">
        <Loaded query={campaigns}>
          {({ items, total }) => (
            <>
              <CampaignTable campaigns={items} />
              <Pager
                page={page}
                total={total}
                onChange={(page) => navigate({ search: { page }, resetScroll: false })}
              />
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
