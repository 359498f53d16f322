// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useWhyNot } from "../accounts/permissions";
import type { Schedule } from "../api/generated";
import { ButtonLink } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { FiringBadge, ScheduleBadge, ZonedTime } from "./labels";
import { scheduleQueries } from "./queries";
import { WebhookPanel } from "./WebhookPanel";

const COLUMNS: Column<Schedule>[] = [
  {
    header: "Schedule",
    sortBy: ({ name }) => name,
    cell: ({ id, name }) => (
      <Link to="/schedules/$id" params={{ id }}>
        {name} <span className="muted">#{id}</span>
      </Link>
    ),
  },
  { header: "State", cell: (schedule) => <ScheduleBadge schedule={schedule} /> },
  { header: "Last", cell: ({ last_state }) => last_state && <FiringBadge state={last_state} /> },
  { header: "When", cell: ({ in_words, rules }) => `${in_words}, ${rules.zone}` },
  { header: "Next", cell: ({ next_times: [at] }) => (at ? <ZonedTime at={at} /> : "paused") },
  { header: "Owner", sortBy: ({ owner }) => owner, cell: ({ owner }) => owner },
];

const EMPTY = (
  <Empty
    action={
      <ButtonLink to="/campaigns" variant="default">
        Choose a campaign
      </ButtonLink>
    }
  >
    Nothing is scheduled. Open a campaign and press Schedule.
  </Empty>
);

export function SchedulesPage() {
  const schedules = useQuery(scheduleQueries.all());
  const isAdmin = !useWhyNot().administer;
  return (
    <Page title="Schedules" summary="Campaigns that launch by the clock. Flagged ones come first.">
      <Panel>
        <Loaded query={schedules}>
          {(rows) => (
            <DataTable
              label="Schedules"
              rows={rows.toSorted((a, b) => Math.sign(b.flags) - Math.sign(a.flags))}
              columns={COLUMNS}
              rowKey={(schedule) => schedule.id}
              empty={EMPTY}
            />
          )}
        </Loaded>
      </Panel>
      {isAdmin && <WebhookPanel />}
    </Page>
  );
}
