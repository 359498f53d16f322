// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, Stack } from "@mantine/core";
import type { Artifact, Attempt, LogLine } from "../api/generated";
import { hasEnded } from "../api/states";
import { LogPanel } from "../logs/LogPanel";
import { KeptViews } from "../results/KeptViews";
import { ANOTHER_TRACE, jumpTo } from "../traces/address";
import { companionsOf } from "../traces/companions";
import { LanesViewer } from "../traces/LanesViewer";
import { TraceViewer } from "../traces/TraceViewer";
import { Empty } from "../ui/Empty";
import { Panel } from "../ui/Panel";
import classes from "./runs.module.css";
import { Steps } from "./Steps";
import { useRunView } from "./useRunView";

type Props = { attempt: Attempt };

/** The boards' traces, and what would be shown with one if its board had a meter. */
function tracesOf(attempt: Attempt): Artifact[] {
  return attempt.artifacts.filter(
    ({ kind, board }) =>
      kind === "trace" ||
      ((kind === "lanes" || kind === "observed") && !companionsOf(attempt, board).traceId),
  );
}

/** The chosen trace, or else the first. */
export function traceOf(attempt: Attempt, chosen: number | undefined): Artifact | undefined {
  const traces = tracesOf(attempt);
  return traces.find(({ id }) => id === chosen) ?? traces[0];
}

export function Overview({ attempt }: Props) {
  return (
    <Stack gap={12}>
      <div className={classes.progress}>
        <Steps steps={attempt.steps} endedAt={attempt.finished_at} />
        <Log attempt={attempt} />
      </div>
      <KeptViews attempt={attempt} underCause />
      <Trace attempt={attempt} />
    </Stack>
  );
}

export function WholeLog({ attempt }: Props) {
  return (
    <div className={classes.wholeLog}>
      <Log attempt={attempt} />
    </div>
  );
}

function Log({ attempt }: Props) {
  const { view, go } = useRunView();
  const log = attempt.artifacts.find(({ kind }) => kind === "log");
  if (!log) return <Absent title="Log" attempt={attempt} />;
  const shown = traceOf(attempt, view.trace);

  function jump({ time_ns, board }: LogLine) {
    const own = tracesOf(attempt).find(({ name }) => name === `${board}.trace`) ?? shown;
    const switched = own === shown ? {} : { ...ANOTHER_TRACE, trace: own?.id };
    go({ ...switched, ...jumpTo(time_ns, view), tab: undefined });
  }

  return (
    <LogPanel
      logId={log.id}
      nameBoards={attempt.placements.length > 1}
      source={view.source}
      onSourceChange={(source) => go({ source })}
      markedTime={view.at}
      onJump={shown && jump}
    />
  );
}

function Trace({ attempt }: Props) {
  const address = useRunView();
  const traces = tracesOf(attempt);
  const trace = traceOf(attempt, address.view.trace);
  if (!trace) return <Absent title="Power trace" attempt={attempt} />;
  return (
    <>
      {traces.length > 1 && (
        <NativeSelect
          size="xs"
          w={240}
          aria-label="Trace"
          data={traces.map(({ id, name }) => ({ value: String(id), label: name }))}
          value={String(trace.id)}
          onChange={({ target }) => address.go({ ...ANOTHER_TRACE, trace: Number(target.value) })}
        />
      )}
      {trace.kind === "lanes" ? (
        <LanesViewer
          key={trace.id}
          lanesId={trace.id}
          board={trace.board ?? ""}
          address={address}
        />
      ) : (
        <TraceViewer
          key={trace.id}
          traceId={trace.id}
          live={!hasEnded(attempt.state)}
          companions={companionsOf(attempt, trace.board)}
          address={address}
        />
      )}
    </>
  );
}

function Absent({ title, attempt }: Props & { title: string }) {
  const noun = title.toLowerCase();
  return (
    <Panel title={title}>
      <Empty>
        {hasEnded(attempt.state) ? `No ${noun} is stored.` : `There is no ${noun} yet.`}
      </Empty>
    </Panel>
  );
}
