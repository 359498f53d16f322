// SPDX-License-Identifier: Apache-2.0
import type { CampaignDetail } from "../api/generated";
import { ExhibitPanel, Shelf } from "../exhibits/ExhibitPanel";
import { liveRuns } from "../exhibits/queries";
import { searchFor } from "../explorer/exhibit";
import { AddToReport } from "../reports/AddToReport";
import { ButtonLink } from "../ui/buttons";

/** The tables and figures that the campaign's experiment brings. The first is its answer. */
export function CampaignExhibits({ campaign: { id, exhibits } }: { campaign: CampaignDetail }) {
  return (
    <Shelf>
      {Object.entries(exhibits).map(([name, exhibit], position) => (
        <ExhibitPanel
          key={name}
          name={name}
          position={position}
          exhibit={exhibit}
          runs={liveRuns([id])}
          actions={
            <>
              <AddToReport question={{ source: { campaigns: [id] }, exhibit }} title={name} />
              <ButtonLink
                variant="default"
                to="/results"
                search={{ campaigns: [id], ...searchFor(exhibit) }}
              >
                Open in explorer
              </ButtonLink>
            </>
          }
        />
      ))}
    </Shelf>
  );
}
