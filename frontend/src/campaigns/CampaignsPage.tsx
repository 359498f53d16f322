// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { queries } from "../api/queries";
import { ButtonLink } from "../ui/buttons";
import { LoadedRows } from "../ui/LoadedRows";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { CampaignTable, NewCampaignButton } from "./CampaignTable";
import { Templates } from "./Templates";

const route = getRouteApi("/lab/campaigns");

export function CampaignsPage() {
  const { page = 1 } = route.useSearch();
  const navigate = route.useNavigate();
  const campaigns = useQuery(queries.campaigns(page));
  return (
    <Page
      title="Campaigns"
      actions={
        <>
          <ButtonLink to="/experiments" variant="default">
            Experiments
          </ButtonLink>
          <NewCampaignButton />
        </>
      }
    >
      <Panel title="History" note="Newest first">
        <LoadedRows
          query={campaigns}
          page={page}
          onPage={(page) => navigate({ search: { page }, resetScroll: false })}
        >
          {(items) => <CampaignTable campaigns={items} />}
        </LoadedRows>
      </Panel>
      <Templates />
    </Page>
  );
}
