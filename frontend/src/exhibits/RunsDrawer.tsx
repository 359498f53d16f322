// SPDX-License-Identifier: Apache-2.0
import { Drawer, Group, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Answer, Dataset, RunRecord } from "../api/generated";
import { PAGE_SIZE } from "../api/queries";
import { CompareChosen } from "../comparison/CompareChosen";
import { formatCount } from "../format/units";
import { valueText } from "../format/values";
import { choiceColumn } from "../overlays/buttons";
import { useExcluding } from "../runs/exclusion";
import { RunLink } from "../runs/RunLink";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Badge, QuantityText } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Pager } from "../ui/Pager";
import { Panel } from "../ui/Panel";
import { BASELINE, COUNTS, type Member, membersOf } from "./members";
import { liveRuns, type Runs, resultQueries } from "./queries";
import { quantityOf } from "./records";
import { cellAt, cellLines, type Place, placeText } from "./words";

type Row = Member & { record: RunRecord };

type Props = { answer: Answer; places: Place[]; runs: Runs; onClose: () => void };

const ON_BOARDS: Column<Row>[] = [
  { header: "Board", cell: ({ record }) => valueText(record.factors.board ?? "") },
  { header: "Boot", cell: ({ record }) => record.boot !== null && `#${record.boot}` },
];

const exclusionIn = (data: Dataset | undefined, id: number) =>
  data?.exclusions.find(({ run }) => run === id);

/** The runs behind a cell, a point or a curve. */
export function RunsDrawer({ answer, places, runs, onClose }: Props) {
  const { source, campaigns } = runs;
  const cells = places.map((place) => cellAt(answer.pivot, place));
  const members = membersOf(cells);
  const foreign = campaigns.length === 0;
  const [page, setPage] = useState(1);
  const [chosen, setChosen] = useState<number[]>([]);
  const excluding = useExcluding();
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  // Mantine gives the focus back only if a drawer outlives its closing.
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);

  const listed = members.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const ids = listed.map(({ id }) => id);
  const records = useQuery({
    ...resultQueries.records(runs, ids),
    placeholderData: keepPreviousData,
  });
  // A frozen run may have been excluded or taken back since.
  const today = useQuery({
    ...resultQueries.records(liveRuns(campaigns), ids),
    enabled: !foreign,
  }).data;

  const metrics = answer.exhibit.kind === "trace" ? [] : cells.map(({ metric }) => metric);
  const exclusionColumn: Column<Row> = {
    header: "Exclusion",
    narrow: true,
    cell({ id, record }) {
      const owner = today?.campaigns.find(({ id }) => id === record.campaign_id)?.owner;
      const run = { id, state: record.state, exclusion: exclusionIn(today, id) };
      return owner !== undefined && excluding.button(run, owner, "compact-xs");
    },
  };
  const columns: Column<Row>[] = [
    choiceColumn<Row>("Compare", chosen, setChosen, ({ id }) => `run ${id}`),
    { header: "Run", cell: ({ id }) => <RunLink id={id} foreign={foreign} /> },
    {
      header: "Here",
      cell: ({ part }) => (
        <Badge tone={part === COUNTS ? "good" : part === BASELINE ? "busy" : "warn"}>{part}</Badge>
      ),
    },
    ...metrics.map((metric) => ({
      header: metric,
      numeric: true,
      cell({ record }: Row) {
        const quantity = quantityOf(record, metric);
        return quantity ? (
          <QuantityText quantity={quantity} />
        ) : (
          <span className="muted">none</span>
        );
      },
    })),
    ...(records.data?.runs.some(({ factors }) => factors.board) ? ON_BOARDS : []),
    ...(foreign ? [] : [exclusionColumn]),
  ];

  return (
    <Drawer
      opened
      position="right"
      size={760}
      title={placeText(answer.pivot, places) || answer.title}
      closeButtonProps={{ "aria-label": "Close" }}
      closeOnEscape={!excluding.dialog}
      onClose={onClose}
    >
      <Stack gap={12}>
        <Group align="flex-start" gap="8px 32px">
          {cells.map((cell) => (
            <Text key={cell.metric} style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
              {cellLines(cell).join("\n")}
            </Text>
          ))}
        </Group>
        <ErrorNotice error={excluding.error} />
        <Panel
          title={formatCount(members.length, "run")}
          note={foreign ? "Another lab's" : source.item && "As they were frozen"}
          actions={
            <CompareChosen chosen={chosen} foreignItem={foreign ? source.item : undefined} />
          }
        >
          <Loaded query={records}>
            {(data) => (
              <DataTable
                label="Runs behind it"
                rows={listed.flatMap((member) => {
                  const record = data.runs.find(({ id }) => id === member.id);
                  return record ? [{ ...member, record }] : [];
                })}
                columns={columns}
                rowKey={({ id }) => id}
                detail={({ id }) => {
                  const exclusion = exclusionIn(data, id) ?? exclusionIn(today, id);
                  const since = exclusionIn(data, id) ? "" : " since";
                  return exclusion && `Excluded${since} by ${exclusion.by}: ${exclusion.reason}`;
                }}
                empty={<Empty>No run has these values.</Empty>}
              />
            )}
          </Loaded>
          <Pager page={page} total={members.length} onChange={setPage} />
        </Panel>
      </Stack>
      {excluding.dialog}
    </Drawer>
  );
}
