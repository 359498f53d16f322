// SPDX-License-Identifier: Apache-2.0
import { NativeSelect } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { queries } from "../api/queries";
import { companionsIn } from "../traces/companions";
import type { Member } from "./queries";

const METERS = "Draw the boards' own traces";

type Props = { members: Member[]; onChange: (traces: number[]) => void };

/** Swaps every trace for the same run's observed series of one name, and back. */
export function SeriesChoice({ members, onChange }: Props) {
  const runIds = [...new Set(members.flatMap(({ trace }) => trace.run?.run_id ?? []))];
  const runs = useQueries({ queries: runIds.map(queries.run) });
  const offers = members.map(({ trace }) => {
    const run = runs.find(({ data }) => data?.id === trace.run?.run_id)?.data;
    const { traceId, series } = companionsIn(run, trace);
    const observed = series.map(({ id, name }) => [`Draw ${name}, as observed`, id] as const);
    return new Map([[METERS, traceId], ...observed]);
  });
  const choices = [...(offers[0]?.keys() ?? [])]
    .map((label) => ({ label, ids: offers.flatMap((offer) => offer.get(label) ?? []) }))
    .filter(({ ids }) => new Set(ids).size === members.length);
  const drawn = members.map(({ trace }) => trace.id).join();
  const chosen = choices.find(({ ids }) => ids.join() === drawn);
  if (choices.every((choice) => choice === chosen)) return null;
  return (
    <NativeSelect
      size="xs"
      maw={280}
      aria-label="Series"
      data={[...(chosen ? [] : ["Draw a mixture"]), ...choices.map(({ label }) => label)]}
      value={chosen?.label}
      onChange={({ target }) => {
        const wanted = choices.find(({ label }) => label === target.value);
        if (wanted) onChange(wanted.ids);
      }}
    />
  );
}
