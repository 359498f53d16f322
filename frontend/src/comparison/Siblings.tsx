// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Run, RunDetail } from "../api/generated";
import { queries } from "../api/queries";
import { pairTexts } from "../format/values";
import { RunLink } from "../runs/RunLink";
import { ButtonLink } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { Loaded } from "../ui/Loaded";
import { LoadedRows } from "../ui/LoadedRows";
import { StateBadge } from "../ui/labels";

/** The other runs of a run's campaign, to choose one to compare it with. */
export function Siblings({ runId }: { runId: number }) {
  return <Loaded query={useQuery(queries.run(runId))}>{(run) => <List run={run} />}</Loaded>;
}

function List({ run }: { run: RunDetail }) {
  const [page, setPage] = useState(1);
  const columns: Column<Run>[] = [
    { header: "Run", cell: ({ id }) => <RunLink id={id} /> },
    { header: "State", cell: ({ state }) => <StateBadge state={state} /> },
    { header: "Cell", cell: ({ cell }) => <code>{pairTexts(cell).join(", ")}</code> },
    { header: "Repeat", cell: ({ repeat }) => repeat },
    { header: "Board", cell: ({ board }) => board },
    {
      header: "Beside it",
      narrow: true,
      cell: ({ id }) =>
        id !== run.id && (
          <ButtonLink
            variant="default"
            size="compact-xs"
            aria-label={`Compare with run ${id}`}
            to="/runs/compare"
            search={{ runs: [run.id, id] }}
          >
            Compare
          </ButtonLink>
        ),
    },
  ];
  return (
    <LoadedRows query={useQuery(queries.runs(run.campaign_id, page))} page={page} onPage={setPage}>
      {(rows) => (
        <DataTable
          label={`Runs of ${run.campaign_name}`}
          rows={rows}
          columns={columns}
          rowKey={({ id }) => id}
        />
      )}
    </LoadedRows>
  );
}
