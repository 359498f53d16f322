// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, Stack } from "@mantine/core";
import { useCallback, useMemo } from "react";
import type { Attempt } from "../api/generated";
import { hasEnded } from "../api/states";
import { LogPanel } from "../logs/LogPanel";
import { TraceViewer } from "../traces/TraceViewer";
import type { Viewport } from "../traces/viewport";
import { Empty } from "../ui/Empty";
import { Panel } from "../ui/Panel";
import classes from "./runs.module.css";
import { Steps } from "./Steps";
import { useRunView, WHOLE_TRACE } from "./useRunView";

type Props = { attempt: Attempt };

export function Overview({ attempt }: Props) {
  return (
    <Stack gap={12}>
      <div className={classes.progress}>
        <Steps steps={attempt.steps} endedAt={attempt.finished_at} />
        <Log attempt={attempt} />
      </div>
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
  const [{ source }, show] = useRunView();
  const log = attempt.artifacts.find(({ kind }) => kind === "log");
  if (!log) return <Absent title="Log" attempt={attempt} />;
  return (
    <LogPanel
      logId={log.id}
      nameBoards={attempt.placements.length > 1}
      source={source}
      onSourceChange={(source) => show({ source })}
    />
  );
}

function Trace({ attempt }: Props) {
  const [{ trace: chosen, from, to, last }, show] = useRunView();
  const viewport = useMemo(() => ({ from, to, last }), [from, to, last]);
  const keep = useCallback((moved: Viewport) => show({ ...WHOLE_TRACE, ...moved }, true), [show]);
  const traces = attempt.artifacts.filter(({ kind }) => kind === "trace");
  const trace = traces.find(({ id }) => id === chosen) ?? traces[0];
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
          onChange={({ target }) => show({ trace: Number(target.value) })}
        />
      )}
      <TraceViewer
        key={trace.id}
        traceId={trace.id}
        live={!hasEnded(attempt.state)}
        viewport={viewport}
        onViewportChange={keep}
      />
    </>
  );
}

function Absent({ title, attempt }: Props & { title: string }) {
  const noun = title.toLowerCase();
  return (
    <Panel title={title}>
      <Empty>
        {hasEnded(attempt.state) ? `This attempt left no ${noun}.` : `There is no ${noun} yet.`}
      </Empty>
    </Panel>
  );
}
