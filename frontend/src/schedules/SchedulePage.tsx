// SPDX-License-Identifier: Apache-2.0
import { Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { ScheduleDetail } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Facts } from "../ui/Facts";
import { LoadedPage } from "../ui/LoadedPage";
import { LoadedRows } from "../ui/LoadedRows";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { FigureHistories } from "./FigureHistories";
import { FiringTable } from "./FiringTable";
import { NextTimes, ScheduleBadge } from "./labels";
import { pathOf, scheduleQueries } from "./queries";
import { RulesDialog } from "./RulesDialog";

const route = getRouteApi("/lab/schedules/$id");

type Step = "pause" | "resume" | "fire" | "clear-flags";

export function SchedulePage() {
  const { id } = route.useParams();
  return (
    <LoadedPage query={useQuery(scheduleQueries.one(id))}>
      {(schedule) => <Schedule key={id} schedule={schedule} />}
    </LoadedPage>
  );
}

function Schedule({ schedule }: { schedule: ScheduleDetail }) {
  const { id, name, owner, rules, paused, campaign } = schedule;
  const { page = 1 } = route.useSearch();
  const navigate = route.useNavigate();
  const firings = useQuery(scheduleQueries.firings(id, page));
  const shown = firings.data?.items ?? [];
  const whyNot = useWhyNot().change(owner);
  const [editing, { open, close }] = useDisclosure();
  const params = pathOf(id);
  const stepping = useMutation({
    mutationFn: (step: Step) =>
      unwrap<unknown>(api.POST(`/api/schedules/{schedule_id}/${step}`, { params })),
  });
  const stepButton = (step: Step, label: string) => (
    <ActionButton
      variant="default"
      whyNot={whyNot}
      loading={stepping.isPending && stepping.variables === step}
      onClick={() => stepping.mutate(step)}
    >
      {label}
    </ActionButton>
  );

  async function remove() {
    await unwrap(api.DELETE("/api/schedules/{schedule_id}", { params }));
    await navigate({ to: "/schedules" });
  }

  return (
    <Page
      title={name}
      trail={<Link to="/schedules">Schedules</Link>}
      status={<ScheduleBadge schedule={schedule} />}
      summary={`#${id} · ${campaign.experiment} · ${owner}`}
      actions={
        <>
          {schedule.flags > 0 && stepButton("clear-flags", "Clear flags")}
          {stepButton("fire", "Fire now")}
          {paused ? stepButton("resume", "Resume") : stepButton("pause", "Pause")}
          <ActionButton variant="default" whyNot={whyNot} onClick={open}>
            Edit
          </ActionButton>
          <ConfirmButton
            label="Delete"
            question={`Delete the schedule ${name}?`}
            consequence="Its firings and medians go with it. Its campaigns stay."
            whyNot={whyNot}
            action={remove}
          />
        </>
      }
    >
      <ErrorNotice error={stepping.error} />
      {editing && (
        <RulesDialog
          title={`Edit ${name}`}
          initial={rules}
          figures={shown.flatMap(({ checks }) => checks.map(({ figure }) => figure))}
          save={(body) => unwrap(api.PUT("/api/schedules/{schedule_id}/rules", { params, body }))}
          onClose={close}
        />
      )}
      <Columns>
        <RulesPanel schedule={schedule} />
        <Panel title="Next times" note={rules.zone} padded>
          {paused ? (
            <Text c="dimmed">It is paused.</Text>
          ) : (
            <NextTimes times={schedule.next_times} />
          )}
        </Panel>
      </Columns>
      <FigureHistories firings={shown} />
      <Panel title="Firings" note="Newest first">
        <LoadedRows
          query={firings}
          page={page}
          onPage={(page) => navigate({ search: { page }, resetScroll: false })}
        >
          {(items) => <FiringTable scheduleId={id} firings={items} whyNot={whyNot} />}
        </LoadedRows>
      </Panel>
    </Page>
  );
}

const SIGNS = { higher: "+", lower: "−", either: "±" };

function RulesPanel({ schedule: { rules, in_words, images } }: { schedule: ScheduleDetail }) {
  const watched = rules.watch.map(
    ({ figure, worse, tolerance_pct }) => `${figure} ${SIGNS[worse ?? "either"]}${tolerance_pct}%`,
  );
  const against = `, against the median of the last ${rules.history}`;
  return (
    <Panel title="Rules" note={<code>{rules.cron}</code>}>
      <Facts
        facts={[
          ["When", in_words],
          ["If the last has not ended", rules.overlap === "skip" ? "Skip" : "Run anyway"],
          ["If the lab was down", rules.missed === "skip" ? "Skip" : "Run once"],
          ["Image", images.join(", ") || "None"],
          ["Watched", watched.length > 0 ? watched.join(", ") + against : "Only failures"],
        ]}
      />
    </Panel>
  );
}
