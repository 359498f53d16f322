// SPDX-License-Identifier: Apache-2.0
import { SimpleGrid } from "@mantine/core";
import { bind } from "../forms/bind";
import { ChoiceField, NumberField, TextField } from "../forms/fields";
import type { Schema } from "../forms/schema";
import { CellFields } from "./CellFields";
import type { Draft, Edit } from "./draft";

type Props = { draft: Draft; edit: Edit; schema: Schema };

export function SweepFields({ draft, edit, schema }: Props) {
  const field = bind(draft, edit);
  return (
    <>
      <CellFields cells={draft} edit={edit} schema={schema} />
      <SimpleGrid cols={3} spacing={8}>
        <NumberField {...field("repeats", "Repeats")} placeholder="1" />
        <ChoiceField {...field("order", "Order")} choices={["sequential", "shuffled"]} />
        <NumberField {...field("seed", "Seed")} placeholder="0" />
        <NumberField
          {...field("timeout_s", "Timeout (s)")}
          placeholder="600"
          description="For each attempt"
        />
        <NumberField
          {...field("retries", "Retries")}
          placeholder="2"
          description="After the lab's faults"
        />
        <TextField
          {...field("idle_phase", "Idle phase")}
          placeholder="None"
          description="Taken off in net metrics"
          onChange={(name) => edit({ idle_phase: (name as string) || null })}
        />
      </SimpleGrid>
    </>
  );
}
