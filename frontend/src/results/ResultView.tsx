// SPDX-License-Identifier: Apache-2.0
import type { CampaignDetail } from "../api/generated";
import { PlotView } from "./PlotView";
import { TableView } from "./TableView";

/** One of the typed views in which an experiment shows its results. */
export function ResultView({ view }: { view: CampaignDetail["views"][number] }) {
  switch (view.kind) {
    case "table":
      return <TableView view={view} />;
    case "plot":
      return <PlotView view={view} />;
  }
}
