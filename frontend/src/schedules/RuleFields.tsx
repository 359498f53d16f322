// SPDX-License-Identifier: Apache-2.0
import { Autocomplete, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useId } from "react";
import { api, unwrap } from "../api/client";
import { describeError } from "../api/errors";
import type { ScheduleRulesOutput, WatchOutput } from "../api/generated";
import { useNewest } from "../api/useNewest";
import { bind } from "../forms/bind";
import { ChoiceField, type FieldProps, NumberField, useInputProps } from "../forms/fields";
import { ListField } from "../forms/groups";
import { NextTimes } from "./labels";

export type Rules = ScheduleRulesOutput;

const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

type Props = { rules: Rules; edit: (change: Partial<Rules>) => void; figures: string[] };

export function RuleFields({ rules, edit, figures }: Props) {
  const field = bind(rules, edit);
  const hints = useId();
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Stack gap={8}>
          <TextInput
            {...useInputProps(field("cron", "Cron line"))}
            styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
            value={rules.cron}
            onChange={(event) => edit({ cron: event.target.value })}
            description="Minute, hour, day, month and weekday"
          />
          <Autocomplete
            {...useInputProps(field("zone", "Time zone"))}
            data={ZONES}
            limit={8}
            value={rules.zone}
            onChange={(zone) => edit({ zone })}
          />
        </Stack>
        <Preview cron={rules.cron} zone={rules.zone} />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <ChoiceField {...field("overlap", "If the last has not ended")} choices={["skip", "run"]} />
        <ChoiceField {...field("missed", "If the lab was down")} choices={["run-once", "skip"]} />
        <ChoiceField {...field("image", "Image")} choices={["newest", "pinned"]} />
      </SimpleGrid>
      <ListField<WatchOutput>
        {...field("watch", "Watched figures")}
        description="Each is flagged if it is missing, or worse than its own median by more than the tolerance."
        value={rules.watch}
        blank={() => ({ figure: "", worse: null, tolerance_pct: 5 })}
        renderItem={(watch) => <WatchFields {...watch} hints={hints} />}
      />
      <datalist id={hints}>
        {figures.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {rules.watch.length > 0 && (
        <NumberField {...field("history", "Earlier values in each median")} />
      )}
    </>
  );
}

function WatchFields({
  label,
  path,
  value,
  onChange,
  hints,
}: FieldProps<WatchOutput> & { hints: string }) {
  const field = bind(value, (change) => onChange({ ...value, ...change }), path);
  return (
    <SimpleGrid
      component="fieldset"
      aria-label={label}
      cols={3}
      spacing={6}
      flex={1}
      m={0}
      p={0}
      bd={0}
    >
      <TextInput
        {...useInputProps(field("figure", "Figure"))}
        list={hints}
        autoComplete="off"
        value={value.figure}
        onChange={(event) => onChange({ ...value, figure: event.target.value })}
      />
      <ChoiceField
        {...field("worse", "Worse if")}
        choices={["higher", "lower", "either"]}
        unset="as the metric says"
      />
      <NumberField {...field("tolerance_pct", "Tolerance, %")} />
    </SimpleGrid>
  );
}

function Preview(typed: { cron: string; zone: string }) {
  const [cron] = useDebouncedValue(typed.cron, 250);
  const [zone] = useDebouncedValue(typed.zone, 250);
  const { data, error } = useNewest("next times", { cron, zone }, (body) =>
    unwrap(api.POST("/api/schedules/preview", { body })),
  );
  return (
    <Stack gap={4} p={10} mih={150} bg="var(--sunken)" bdrs="sm" aria-live="polite">
      {error && <Text c="var(--bad)">{describeError(error).message}</Text>}
      {!error && data && (
        <>
          <strong>{data.in_words}</strong>
          <NextTimes times={data.next_times} />
        </>
      )}
    </Stack>
  );
}
