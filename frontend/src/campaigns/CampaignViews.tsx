// SPDX-License-Identifier: Apache-2.0
import { getRouteApi } from "@tanstack/react-router";
import type { CampaignDetail } from "../api/generated";
import { ResultView } from "../results/ResultView";
import { RunsView } from "../results/RunsView";
import classes from "../results/views.module.css";
import { useAddress } from "../shell/useAddress";

const route = getRouteApi("/lab/campaigns/$id");

/** What only the campaign's experiment can work out. */
export function CampaignViews({ campaign: { views } }: { campaign: CampaignDetail }) {
  const address = useAddress<{ run?: number }>(route.useSearch(), route.useNavigate());
  return (
    <div className={classes.flow}>
      {views.map((view, position) =>
        view.kind === "runs" ? (
          <RunsView
            key={String(position)}
            view={view}
            runId={address.view.run}
            onChoose={(run) => address.go({ run })}
          />
        ) : (
          <ResultView key={String(position)} view={view} />
        ),
      )}
    </div>
  );
}
