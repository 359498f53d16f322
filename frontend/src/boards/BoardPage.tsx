// SPDX-License-Identifier: Apache-2.0
import { Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import type { Board } from "../api/generated";
import { BoardTags } from "../farm/BoardCard";
import { isHost } from "../farm/kinds";
import { LivePower, useRecentPower } from "../farm/LivePower";
import { Occupant } from "../farm/Occupant";
import { Loaded } from "../ui/Loaded";
import { LoadedPage } from "../ui/LoadedPage";
import { StateBadge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import classes from "./boards.module.css";
import { ChecksPanel } from "./ChecksPanel";
import { ConsolePanel } from "./ConsolePanel";
import { HistoryPanel } from "./HistoryPanel";
import { LeasePanel } from "./LeasePanel";
import { boardQueries } from "./queries";
import { ReservationTable } from "./ReservationTable";
import { MaintenanceButton, ServiceNotices } from "./service";

const route = getRouteApi("/lab/boards/$name");

export function BoardPage() {
  const { name } = route.useParams();
  return (
    <LoadedPage query={useQuery(boardQueries.one(name))}>
      {(board) => <OneBoard key={name} board={board} />}
    </LoadedPage>
  );
}

function OneBoard({ board }: { board: Board }) {
  return (
    <Page
      title={board.name}
      trail={<Link to="/">Overview</Link>}
      status={<StateBadge state={board.state} />}
      summary={`${board.kind} on ${board.host}`}
      actions={<MaintenanceButton board={board} />}
    >
      <ServiceNotices board={board} />
      {isHost(board) ? <HostPanels board={board} /> : <BenchPanels board={board} />}
    </Page>
  );
}

function BenchPanels({ board }: { board: Board }) {
  const reservations = useQuery(boardQueries.reservations(board.name));
  return (
    <>
      <div className={classes.desk}>
        <ConsolePanel board={board.name} />
        <Stack gap={12}>
          <Now board={board} />
          <Loaded query={reservations}>
            {(all) => <LeasePanel board={board} reservations={all} />}
          </Loaded>
        </Stack>
      </div>
      <History board={board} />
      <Columns>
        <ChecksPanel board={board} />
        <Panel title="People's leases">
          <Loaded query={reservations}>{(all) => <ReservationTable reservations={all} />}</Loaded>
        </Panel>
      </Columns>
    </>
  );
}

function HostPanels({ board }: { board: Board }) {
  return (
    <>
      <Columns>
        <Now board={board} />
        <Panel title="How it is used">
          <Stack px={14} py={10} gap={6}>
            <Text>
              Only experiments that opt in run here. It has no console, power switch or image, and
              people cannot lease it.
            </Text>
            <Text>
              So that timings hold, it takes turns with the builds, virtual boards and runs without
              a board on {board.host}.
            </Text>
          </Stack>
        </Panel>
      </Columns>
      <History board={board} />
    </>
  );
}

function Now({ board }: { board: Board }) {
  const power = useRecentPower();
  return (
    <Panel title="Now" actions={<BoardTags board={board} />}>
      <Stack px={14} py={10} gap={6}>
        <LivePower board={board} window={power.error ? undefined : power.data} />
        <ErrorNotice error={power.error} />
      </Stack>
      <Occupant board={board} />
    </Panel>
  );
}

function History({ board }: { board: Board }) {
  const { hours = 24 } = route.useSearch();
  const navigate = route.useNavigate();
  return (
    <HistoryPanel
      board={board.name}
      hours={hours}
      onHours={(hours) => navigate({ search: { hours }, resetScroll: false })}
    />
  );
}
