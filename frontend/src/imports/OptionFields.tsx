// SPDX-License-Identifier: Apache-2.0
import { SimpleGrid } from "@mantine/core";
import type { ImportOptions } from "../api/generated";
import { bind } from "../forms/bind";
import { BooleanField, ChoiceField, NumberField, TextField } from "../forms/fields";

const TIME_UNITS = ["ns", "us", "ms", "s", "min", "h", "d"] satisfies ImportOptions["time_unit"][];

type Props = {
  options: ImportOptions;
  rails: string[];
  /** The total rail as the file is being read, whoever said so. */
  totalRail: string | null;
  onChange: (change: ImportOptions) => void;
};

/** What the file does not say, or says wrongly. */
export function OptionFields({ options, rails, totalRail, onChange }: Props) {
  const field = bind(options, onChange, ["options"]);
  return (
    <SimpleGrid cols={{ base: 2, sm: 3, lg: 5 }} spacing={12}>
      <NumberField
        {...field("voltage_v", "Voltage (V)")}
        description="For rails with only a current"
      />
      <NumberField {...field("rate_hz", "Rate (Hz)")} description="For a file with no times" />
      <ChoiceField
        {...field("time_unit", "Time unit")}
        choices={TIME_UNITS}
        unset="As the file says"
        description="Of the time column"
      />
      <ChoiceField
        {...field("total_rail", "Total rail")}
        choices={rails.length > 1 ? [...rails, "sum"] : rails}
        unset={options.total_rail ? "As recognised" : `As recognised: ${totalRail ?? "none"}`}
        description="It includes the others; sum if none does"
      />
      <NumberField
        {...field("operations", "Operations")}
        description="In each window of the marks file"
      />
      <NumberField
        {...field("max_step_s", "Longest step (s)")}
        description="A longer one is a gap"
      />
      <ChoiceField
        {...field("decimal_mark", "Decimal mark")}
        choices={[".", ","]}
        unset="As recognised"
      />
      <TextField
        {...field("part", "Part")}
        description="Of an archive or a project"
        onChange={(part) => onChange({ part: (part as string) || null })}
      />
      <div style={{ paddingTop: 30 }}>
        <BooleanField {...field("skip_bad_lines", "Skip bad lines")} />
      </div>
    </SimpleGrid>
  );
}
