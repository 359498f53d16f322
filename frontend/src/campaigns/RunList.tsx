// SPDX-License-Identifier: Apache-2.0
import { Box, Button, NativeSelect, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { useState } from "react";
import type { CampaignDetail, Run } from "../api/generated";
import { queries } from "../api/queries";
import { RUN_STATES } from "../api/states";
import { CompareChosen } from "../comparison/CompareChosen";
import { valueText } from "../format/values";
import { sweptKeys } from "../launch/sweep";
import { choiceColumn, OverlayChosen } from "../overlays/buttons";
import { useRunOverlay } from "../overlays/useRunOverlay";
import { useExcluding } from "../runs/exclusion";
import { RunLink } from "../runs/RunLink";
import { oneOf } from "../shell/search";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { LoadedRows } from "../ui/LoadedRows";
import { Badge, StateBadge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Elapsed } from "../ui/times";
import { RunProgress } from "./RunProgress";

const route = getRouteApi("/lab/campaigns/$id");

const BOOT: Column<Run> = { header: "Boot", cell: ({ boot }) => boot && `#${boot.id}` };

function columnsFor(spec: CampaignDetail["spec"]): Column<Run>[] {
  return [
    { header: "Run", cell: ({ id }) => <RunLink id={id} /> },
    {
      header: "State",
      cell: ({ state, exclusion }) => (
        <>
          <StateBadge state={state} /> {exclusion && <Badge tone="warn">excluded</Badge>}
        </>
      ),
    },
    ...sweptKeys(spec).map((key) => ({
      header: key,
      cell: (run: Run) => <code className="whole-words">{valueText(run.cell[key])}</code>,
    })),
    { header: "Repeat", cell: (run) => run.repeat },
    { header: "Board", cell: (run) => run.board },
    ...(spec.reboot === "run" ? [] : [BOOT]),
    {
      header: "Step or cause",
      cell: (run) => (
        <Text truncate>
          {run.step ?? run.waiting ?? run.exclusion?.reason ?? run.message?.split("\n")[0]}
        </Text>
      ),
    },
    {
      header: "Took",
      numeric: true,
      cell: (run) => run.started_at && <Elapsed from={run.started_at} to={run.finished_at} />,
    },
  ];
}

export function RunList({ campaign }: { campaign: CampaignDetail }) {
  const { page = 1, state } = route.useSearch();
  const navigate = route.useNavigate();
  const runs = useQuery(queries.runs(campaign.id, page, state));
  const show = (search: { page?: number; state?: typeof state }) =>
    navigate({ search: ({ run }) => ({ ...search, run }), resetScroll: false });
  const [chosen, setChosen] = useState<number[]>([]);
  const excluding = useExcluding();
  const overlaying = useRunOverlay();
  const choosing = (runs.data?.total ?? 0) > 1 || chosen.length > 0;
  const columns: Column<Run>[] = [
    ...(choosing ? [choiceColumn<Run>("Choose", chosen, setChosen, ({ id }) => `run ${id}`)] : []),
    ...columnsFor(campaign.spec),
    {
      header: "Exclusion",
      narrow: true,
      cell: (run) => excluding.button(run, campaign.owner, "compact-xs"),
    },
  ];

  const overlay = choosing && runs.data?.items.some(({ board }) => board) && (
    <OverlayChosen
      chosen={chosen}
      loading={overlaying.isPending}
      onClear={() => setChosen([])}
      onOverlay={() => overlaying.mutate(chosen)}
    />
  );
  const filter = (
    <NativeSelect
      size="xs"
      aria-label="Filter by state"
      value={state ?? ""}
      onChange={(event) => show({ state: oneOf(RUN_STATES)(event.target.value) })}
      data={[
        { value: "", label: "Any state" },
        ...RUN_STATES.map((value) => ({
          value,
          label: `${value} (${campaign.run_counts[value]})`,
        })),
      ]}
    />
  );
  const showAll = (
    <Button variant="default" onClick={() => show({})}>
      Show all runs
    </Button>
  );
  return (
    <Panel
      title="Runs"
      note={<RunProgress campaign={campaign} width={200} />}
      actions={
        <>
          {overlay}
          {choosing && <CompareChosen chosen={chosen} />}
          {filter}
        </>
      }
    >
      {excluding.dialog}
      {(overlaying.error || excluding.error) && (
        <Box p={14}>
          <ErrorNotice error={excluding.error} />
          <ErrorNotice title="These runs cannot be overlaid" error={overlaying.error} />
        </Box>
      )}
      <LoadedRows query={runs} page={page} onPage={(page) => show({ page, state })}>
        {(items) => (
          <DataTable
            label="Runs"
            rows={items}
            columns={columns}
            rowKey={(run) => run.id}
            empty={<Empty action={showAll}>No run matches.</Empty>}
          />
        )}
      </LoadedRows>
    </Panel>
  );
}
