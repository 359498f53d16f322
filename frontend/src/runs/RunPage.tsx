// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { Columns2 } from "lucide-react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Attempt, RunDetail } from "../api/generated";
import { queries } from "../api/queries";
import { whyNotCancel } from "../api/states";
import { ResultsMenu } from "../campaigns/ResultsMenu";
import { pairTexts } from "../format/values";
import { OverlayWith } from "../overlays/buttons";
import { FailedEvents } from "../results/KeptViews";
import { RemovedNotice } from "../storage/RemovedNotice";
import { ANOTHER_TRACE } from "../traces/address";
import { ButtonLink } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Empty } from "../ui/Empty";
import { LoadedPage } from "../ui/LoadedPage";
import { StateBadge } from "../ui/labels";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Elapsed } from "../ui/times";
import { Cause } from "./Cause";
import { ExclusionNotice, useExcluding } from "./exclusion";
import { Findings } from "./Findings";
import { Overview, traceOf, WholeLog } from "./Overview";
import { Setup } from "./Setup";
import { useRunView } from "./useRunView";

const TABS = {
  overview: { label: "Overview", Content: Overview },
  log: { label: "Log", Content: WholeLog },
  results: { label: "Metrics and files", Content: Findings },
  setup: { label: "What ran where", Content: Setup },
};

export function RunPage() {
  const { id } = useParams({ from: "/lab/runs/$id" });
  return <LoadedPage query={useQuery(queries.run(id))}>{(run) => <Run run={run} />}</LoadedPage>;
}

function Run({ run }: { run: RunDetail }) {
  const { view } = useRunView();
  const attempt = run.attempts.find(({ number }) => number === view.attempt) ?? run.attempts.at(-1);
  const facts = [run.board, ...pairTexts(run.cell), `repeat ${run.repeat}`].filter(Boolean);
  const trace = attempt && traceOf(attempt, view.trace);
  const forbidden = useWhyNot().change(run.owner);
  const excluding = useExcluding();
  const params = { path: { run_id: run.id } };
  return (
    <Page
      title={`Run ${run.id}`}
      trail={
        <>
          <Link to="/campaigns" activeOptions={{ exact: true }}>
            Campaigns
          </Link>
          <Link to="/campaigns/$id" params={{ id: run.campaign_id }}>
            {run.campaign_name}
          </Link>
        </>
      }
      status={<StateBadge state={run.state} />}
      summary={
        <>
          {facts.join(" · ")}
          {run.started_at && (
            <>
              {" · "}
              <Elapsed from={run.started_at} to={run.finished_at} />
            </>
          )}
        </>
      }
      actions={
        <>
          {attempt && run.attempts.length > 1 && <AttemptChoice run={run} attempt={attempt} />}
          <ConfirmButton
            label="Cancel run"
            question={`Cancel run ${run.id}?`}
            consequence="Its board is powered off and freed. The log and trace so far are kept."
            whyNot={forbidden ?? whyNotCancel(run.state)}
            action={() => unwrap(api.POST("/api/runs/{run_id}/cancel", { params }))}
          />
          {excluding.button(run, run.owner)}
          <ButtonLink
            variant="default"
            leftSection={<Columns2 />}
            to="/runs/compare"
            search={{ runs: [run.id] }}
          >
            Compare with…
          </ButtonLink>
          {trace && trace.kind !== "lanes" && <OverlayWith traceId={trace.id} />}
          <ResultsMenu campaignId={run.campaign_id} campaignName={run.campaign_name} />
        </>
      }
    >
      {excluding.dialog}
      <ErrorNotice error={excluding.error} />
      <ExclusionNotice exclusion={run.exclusion} />
      {attempt && run.waiting && (
        <Notice tone="muted" title="Queued for another attempt">
          {run.waiting}
        </Notice>
      )}
      {attempt ? (
        <AttemptTabs key={attempt.id} run={run} attempt={attempt} />
      ) : (
        <Panel>
          <Empty action={<Link to="/">See the boards</Link>}>
            {run.waiting ?? "This run ended before it was given a board."}
          </Empty>
        </Panel>
      )}
    </Page>
  );
}

type AttemptProps = { run: RunDetail; attempt: Attempt };

function AttemptChoice({ run, attempt }: AttemptProps) {
  const { go } = useRunView();
  return (
    <NativeSelect
      size="xs"
      aria-label="Attempt"
      data={run.attempts.map(({ number, state }) => ({
        value: String(number),
        label: `Attempt ${number} of ${run.attempts.length}: ${state}`,
      }))}
      value={String(attempt.number)}
      onChange={({ target }) =>
        go({ attempt: Number(target.value), trace: undefined, ...ANOTHER_TRACE })
      }
    />
  );
}

function AttemptTabs({ run, attempt }: AttemptProps) {
  const { view, go } = useRunView();
  const tab = view.tab ?? "overview";
  const { Content } = TABS[tab];
  return (
    <>
      <RemovedNotice campaignId={run.campaign_id} attemptId={attempt.id} />
      <Cause
        state={attempt.state}
        message={attempt.message}
        failure="The experiment's own check failed"
      />
      <FailedEvents attempt={attempt} />
      <Tabs
        value={tab}
        onChange={(tab) => go({ tab: tab === "overview" ? undefined : (tab as typeof view.tab) })}
      >
        <Tabs.List mb={12}>
          {Object.entries(TABS).map(([value, { label }]) => (
            <Tabs.Tab key={value} value={value}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab}>
          <Content run={run} attempt={attempt} />
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
