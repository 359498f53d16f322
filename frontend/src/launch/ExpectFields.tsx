// SPDX-License-Identifier: Apache-2.0
import { Input, SimpleGrid } from "@mantine/core";
import type { BoundInput } from "../api/generated";
import { bind } from "../forms/bind";
import { type FieldProps, NumberField, SpeltField } from "../forms/fields";
import { MappingField } from "../forms/groups";
import { useProblem } from "../forms/problems";
import type { Draft, Edit } from "./draft";

type Props = { draft: Draft; edit: Edit; metrics: string[] };

export function ExpectFields({ draft, edit, metrics }: Props) {
  return (
    <MappingField<BoundInput>
      {...bind(draft, edit)("expect", "Bounds")}
      description="The campaign fails unless each summary figure named here keeps its bounds."
      value={draft.expect}
      keyLabel="Figure"
      keyHints={metrics}
      labelRows
      blank={() => ({})}
      renderItem={(bound) => <BoundFields {...bound} />}
    />
  );
}

const FIGURE_NAME = {
  spell: (name: unknown) => String(name ?? ""),
  read: (text: string) => text.trim() || null,
};

function BoundFields({ label, path, value, onChange }: FieldProps<BoundInput>) {
  const field = bind(value, (change) => onChange({ ...value, ...change }), path);
  const problem = useProblem(path, "own");
  return (
    <fieldset aria-label={label} style={{ margin: 0, padding: 0, border: 0, flex: 4 }}>
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing={6}>
        <NumberField {...field("min", "At least")} />
        <NumberField {...field("max", "At most")} />
        <SpeltField {...field("above", "Above figure")} {...FIGURE_NAME} />
        <SpeltField {...field("below", "Below figure")} {...FIGURE_NAME} />
      </SimpleGrid>
      {problem && <Input.Error mt={4}>{problem}</Input.Error>}
    </fieldset>
  );
}
