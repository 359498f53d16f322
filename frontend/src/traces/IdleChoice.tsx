// SPDX-License-Identifier: Apache-2.0
import { NativeSelect } from "@mantine/core";
import { useMemo } from "react";
import { spellSeconds } from "../timeline/ticks";
import type { Baseline } from "./address";
import type { Gauge } from "./queries";

type Props = { gauge: Gauge; onChange: (idle: Baseline) => void };

/** Nothing is taken off until the user names a phase here, or uses a selection as idle. */
export function IdleChoice({ gauge: { info, idle }, onChange }: Props) {
  const names = useMemo(
    () => info.phases.filter(({ end_ns }) => end_ns !== null).map(({ name }) => name),
    [info],
  );
  const choices = [...new Set<Baseline>([null, ...names, idle])];
  if (choices.length === 1) return null;
  return (
    <NativeSelect
      size="xs"
      maw={230}
      aria-label="Subtract idle power"
      data={choices.map((choice) => ({ value: JSON.stringify(choice), label: labelOf(choice) }))}
      value={JSON.stringify(idle)}
      onChange={({ target }) => onChange(JSON.parse(target.value))}
    />
  );
}

function labelOf(idle: Baseline): string {
  if (idle === null) return "Subtract no idle power";
  if (typeof idle === "string") return `Idle: the phase ${idle}`;
  return `Idle: ${spellSeconds(idle.start)} s to ${spellSeconds(idle.end)} s`;
}
