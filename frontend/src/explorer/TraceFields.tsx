// SPDX-License-Identifier: Apache-2.0
import { NativeSelect } from "@mantine/core";
import { useId, useState } from "react";
import { SettledNumber, SettledText } from "../forms/settled";
import type { Editing } from "./options";

type Ends = [from: number | null, to: number | null];

export function TraceFields({ exhibit, survey, onChange }: Editing) {
  const phasesId = useId();
  const [half, setHalf] = useState<Ends>([null, null]);
  if (exhibit.kind !== "trace") return null;
  const [from = null, to = null] = exhibit.span_s ?? half;

  // Every phase of a metered run has a duration among the metrics.
  const phases = survey.metrics.flatMap(({ name }) => /^(.+)_duration_s$/.exec(name)?.[1] ?? []);

  const series = new Set([...survey.observed, ...(exhibit.observed ? [exhibit.observed] : [])]);

  /** A span needs both its ends, so one alone waits here. */
  function settle(...[from, to]: Ends) {
    const span_s = from === null || to === null ? null : [from, to];
    setHalf(span_s ? [null, null] : [from, to]);
    if (span_s || exhibit.span_s) onChange({ ...exhibit, span_s });
  }

  return (
    <>
      {series.size > 0 && (
        <NativeSelect
          size="xs"
          label="Series"
          maw={240}
          data={[
            { value: "", label: "The board's own trace" },
            ...[...series].map((name) => ({ value: name, label: `${name}, as observed` })),
          ]}
          value={exhibit.observed ?? ""}
          onChange={({ target }) => onChange({ ...exhibit, observed: target.value || null })}
        />
      )}
      <SettledText
        label="Line up on the marker"
        placeholder="Their starts"
        list={phasesId}
        value={exhibit.marker ?? ""}
        onSettle={(marker) => onChange({ ...exhibit, marker: marker.trim() || null })}
      />
      <datalist id={phasesId}>
        {phases.map((phase) => (
          <option key={phase} value={phase} />
        ))}
      </datalist>
      <SettledNumber
        label="From, in seconds"
        w={120}
        error={from === null && to !== null && "Give this end too."}
        value={from}
        onSettle={(from) => settle(from, to)}
      />
      <SettledNumber
        label="To, in seconds"
        w={120}
        error={to === null && from !== null && "Give this end too."}
        value={to}
        onSettle={(to) => settle(from, to)}
      />
    </>
  );
}
