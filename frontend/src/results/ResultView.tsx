// SPDX-License-Identifier: Apache-2.0
import type { CampaignDetail } from "../api/generated";
import { GridView } from "./GridView";
import { GraphView } from "./graph/GraphView";
import { LanesView } from "./LanesView";
import { PlotView } from "./PlotView";
import { TableView } from "./TableView";

type RunView = Exclude<CampaignDetail["views"][number], { kind: "runs" }>;

/** One of the typed views in which an experiment shows its results. */
export function ResultView({ view }: { view: RunView }) {
  switch (view.kind) {
    case "table":
      return <TableView view={view} />;
    case "plot":
      return <PlotView view={view} />;
    case "grid":
      return <GridView view={view} />;
    case "lanes":
      return <LanesView view={view} />;
    case "graph":
      return <GraphView view={view} />;
  }
}
