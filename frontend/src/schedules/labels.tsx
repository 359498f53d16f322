// SPDX-License-Identifier: Apache-2.0
import { Stack } from "@mantine/core";
import type { Firing, Schedule } from "../api/generated";
import type { Tone } from "../api/states";
import { formatCount } from "../format/units";
import { Badge } from "../ui/labels";

const FIRING_TONES: Record<Firing["state"], Tone> = {
  launched: "busy",
  passed: "good",
  accepted: "good",
  regressed: "bad",
  failed: "bad",
  refused: "bad",
  cancelled: "muted",
  skipped: "warn",
};

export function FiringBadge({ state }: { state: Firing["state"] }) {
  return <Badge tone={FIRING_TONES[state]}>{state}</Badge>;
}

export function ScheduleBadge({ schedule: { flags, paused } }: { schedule: Schedule }) {
  if (flags > 0) return <Badge tone="bad">{formatCount(flags, "flag")}</Badge>;
  return paused ? <Badge tone="warn">paused</Badge> : <Badge tone="good">active</Badge>;
}

/** On the schedule's own clock, which the lab has already put it in. */
export function ZonedTime({ at }: { at: string }) {
  const wall = new Date(`${at.slice(0, 19)}Z`);
  return (
    <time dateTime={at} title={`${new Date(at).toLocaleString()} where you are`}>
      {WALL_CLOCK.format(wall)} <span className="muted">UTC{at.slice(19).replace("Z", "")}</span>
    </time>
  );
}

const WALL_CLOCK = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
  timeZone: "UTC",
});

export function NextTimes({ times }: { times: string[] }) {
  return (
    <Stack component="ol" aria-label="Next times" gap={2} m={0} p={0}>
      {times.map((at) => (
        <li key={at} style={{ listStyle: "none" }}>
          <ZonedTime at={at} />
        </li>
      ))}
    </Stack>
  );
}
