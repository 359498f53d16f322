// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import type { TraceRun } from "../api/generated";
import { queries } from "../api/queries";
import { EventsView } from "../results/EventsView";
import { useKeptViews } from "../results/KeptViews";
import { cellContent } from "../results/TableView";
import { Facts } from "../ui/Facts";
import { Panel } from "../ui/Panel";

/** What the run that kept a recording said of it, such as a replayer's verifier. */
export function RunFindings({ name, run }: { name: string; run: TraceRun }) {
  const { attempts } = useQuery(queries.run(run.run_id)).data ?? {};
  const attempt = attempts?.find(({ number }) => number === run.attempt);
  return useKeptViews(attempt).map(({ id, view }) => {
    if (view.kind === "events") {
      const rows = view.rows.filter(({ recording }) => recording === name);
      if (rows.length === 0) return null;
      return <EventsView key={id} view={{ ...view, rows }} artifacts={attempt?.artifacts ?? []} />;
    }
    if (view.kind !== "table" || !view.of_recordings) return null;
    const row = view.rows.find(([first]) => first === name);
    if (!row) return null;
    return (
      <Panel key={id} title={view.title} note={view.note}>
        <Facts facts={view.columns.slice(1).map((it, at) => [it, cellContent(row[at + 1])])} />
      </Panel>
    );
  });
}
