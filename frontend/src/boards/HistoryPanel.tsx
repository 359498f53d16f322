// SPDX-License-Identifier: Apache-2.0
import { Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { BoardHistory, BoardState, PowerHistory } from "../api/generated";
import { RUN_STATES } from "../api/states";
import { formatValue } from "../format/units";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import classes from "./boards.module.css";
import { overallShares, place, stateBars } from "./history";
import { boardQueries } from "./queries";

const SPANS = { 1: "Last hour", 24: "Last day", 168: "Last week", 720: "Last 30 days" };

const COLOURS: Record<string, string> = {
  idle: "var(--good)",
  busy: "var(--busy)",
  locked: "var(--accent)",
  maintenance: "var(--warn)",
  quarantined: "var(--bad)",
  offline: "var(--muted)",
} satisfies Partial<Record<BoardState, string>>;

type Props = { board: string; hours: number; onHours: (hours: number) => void };

export function HistoryPanel({ board, hours, onHours }: Props) {
  const spans = Object.entries({ [hours]: `Last ${hours} h`, ...SPANS });
  return (
    <Panel
      title="History"
      actions={
        <NativeSelect
          size="xs"
          aria-label="Span"
          data={spans.map(([value, label]) => ({ value, label }))}
          value={hours}
          onChange={({ target }) => onHours(Number(target.value))}
        />
      }
    >
      <Loaded query={useQuery(boardQueries.history(board, hours))}>
        {(history) => <History history={history} />}
      </Loaded>
    </Panel>
  );
}

function History({ history }: { history: BoardHistory }) {
  if (history.states.length === 0) return <Empty>Nothing was recorded in this time.</Empty>;
  const attempts = RUN_STATES.filter((state) => history.attempts[state]).map(
    (state) => `${history.attempts[state]} ${state}`,
  );
  return (
    <Stack p={14} gap={6}>
      <Group gap="4px 14px">
        {overallShares(history).map(([state, share]) => (
          <span key={state}>
            <i className={classes.swatch} style={{ background: COLOURS[state] }} /> {state}{" "}
            {share < 0.01 ? "<1" : Math.round(100 * share)}%
          </span>
        ))}
        <Text c="dimmed">of the time recorded</Text>
        <Text ml="auto">Attempts: {attempts.join(", ") || "none"}</Text>
      </Group>
      <Strip label="States over time">
        {stateBars(history).map(({ state, ...box }) => (
          <rect key={`${box.x} ${state}`} {...box} fill={COLOURS[state]} />
        ))}
      </Strip>
      {history.power.map((power) => (
        <Power key={power.origin} history={history} power={power} />
      ))}
      <Group justify="space-between" className="muted">
        <Moment at={new Date(history.start_ms).toISOString()} />
        <Moment at={new Date(history.end_ms).toISOString()} />
      </Group>
    </Stack>
  );
}

function Power({ history, power }: { history: BoardHistory; power: PowerHistory }) {
  const peak = Math.max(...power.mean_w);
  return (
    <>
      <div>
        Mean power while leased, from 0 to {formatValue(peak, "W")}{" "}
        <OriginTag origin={power.origin} />
      </div>
      <Strip label="Power over time">
        {power.times_ms.map((time, index) => {
          const height = Math.max(0, (power.mean_w[index] ?? 0) / (peak || 1));
          return (
            <rect
              key={time}
              {...place(history, time)}
              y={1 - height}
              height={height}
              fill="var(--accent)"
            />
          );
        })}
      </Strip>
    </>
  );
}

function Strip({ label, children }: { label: string; children: ReactNode }) {
  return (
    <svg
      role="img"
      aria-label={label}
      className={classes.strip}
      viewBox="0 0 1 1"
      preserveAspectRatio="none"
    >
      {children}
    </svg>
  );
}
