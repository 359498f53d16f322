// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Board, HealthCheck } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Badge, StateBadge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Opener } from "../ui/Opener";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { boardQueries, pathOf } from "./queries";

const VERDICT_TONES = { ok: "good", skip: "muted", wrong: "bad" } as const;

export function ChecksPanel({ board }: { board: Board }) {
  const checks = useQuery(boardQueries.checks(board.name));
  const [opened, open] = useState<number>();
  const whyNot = useWhyNot();
  const checking = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/boards/{name}/checks", { params: pathOf(board.name), body: {} })),
  });
  const underWay = checks.data?.some(({ finished_at }) => !finished_at);
  const forbidden = board.maintenance ? whyNot.administer : whyNot.create;
  const columns: Column<HealthCheck>[] = [
    {
      header: "Time",
      narrow: true,
      cell: ({ id, created_at }) => (
        <Opener opened={opened === id} onClick={() => open(opened === id ? undefined : id)}>
          <Moment at={created_at} />
        </Opener>
      ),
    },
    { header: "State", narrow: true, cell: ({ state }) => <StateBadge state={state} /> },
    { header: "Why", cell: ({ cause, message }) => message?.split("\n")[0] ?? cause },
  ];
  return (
    <Panel
      title="Health checks"
      actions={
        <ActionButton
          variant="default"
          whyNot={forbidden ?? (underWay ? "One is waiting or under way." : undefined)}
          loading={checking.isPending}
          onClick={() => checking.mutate()}
        >
          Check now
        </ActionButton>
      }
    >
      {checking.error && (
        <Box p={14}>
          <ErrorNotice error={checking.error} />
        </Box>
      )}
      <Loaded query={checks}>
        {(rows) => (
          <DataTable
            label="Health checks"
            rows={rows}
            columns={columns}
            rowKey={({ id }) => id}
            detail={(check) => check.id === opened && <Findings check={check} />}
            empty={<Empty>This board has not needed a check yet.</Empty>}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function Findings({ check }: { check: HealthCheck }) {
  return (
    <Facts
      facts={[
        ["cause", check.cause],
        ["image", check.image_name],
        ...check.findings.map(({ step, verdict, text, fix }): [string, ReactNode] => [
          step,
          <span key={step} style={{ whiteSpace: "pre-wrap" }}>
            <Badge tone={VERDICT_TONES[verdict]}>{verdict}</Badge> {text} {fix}
          </span>,
        ]),
      ]}
    />
  );
}
