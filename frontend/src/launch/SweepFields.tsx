// SPDX-License-Identifier: Apache-2.0
import { SimpleGrid } from "@mantine/core";
import { bind } from "../forms/bind";
import { ChoiceField, NumberField, SpeltField, TextField } from "../forms/fields";
import { MappingField } from "../forms/groups";
import { type Schema, schemaAt } from "../forms/schema";
import { readList, spellList } from "../forms/spelling";
import type { Draft, Edit } from "./draft";

type Props = { draft: Draft; edit: Edit; schema: Schema };

export function SweepFields({ draft, edit, schema }: Props) {
  const field = bind(draft, edit);
  return (
    <>
      <MappingField<unknown[]>
        {...field("matrix", "Matrix")}
        description="Every combination runs. A dotted key, such as env.LEVEL, reaches into a mapping."
        value={draft.matrix}
        keyLabel="Parameter"
        keyHints={Object.keys(schema.properties ?? {})}
        blank={() => []}
        renderItem={(values, key) => {
          const { type } = schemaAt(schema, key);
          return (
            <SpeltField
              {...values}
              placeholder="Values, such as 1, 6, 9"
              spell={(list) => spellList(list, type)}
              read={(text) => readList(text, type)}
            />
          );
        }}
      />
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
