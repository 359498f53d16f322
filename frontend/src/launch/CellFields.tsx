// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import { bind } from "../forms/bind";
import { type FieldProps, SpeltField } from "../forms/fields";
import { ListField, MappingField } from "../forms/groups";
import { type Schema, schemaAt } from "../forms/schema";
import { readList, spellList } from "../forms/spelling";
import { type Cells, type Matrix, sweptKeys } from "./sweep";

type Props = { cells: Cells; edit: (change: Partial<Cells>) => void; schema: Schema };

export function CellFields({ cells, edit, schema }: Props) {
  const field = bind(cells, edit);
  const parameters = Object.keys(schema.properties ?? {});
  const rules = (keyHints: string[]) => ({
    blank: (): Matrix => ({}),
    renderItem: (rule: FieldProps<Matrix>) => (
      <Box flex={1} pl={10} style={{ borderLeft: "2px solid var(--line)" }}>
        <MatrixField {...rule} schema={schema} keyHints={keyHints} />
      </Box>
    ),
  });
  return (
    <>
      <MatrixField
        {...field("matrix", "Matrix")}
        description="Every combination runs. A dotted key, such as env.LEVEL, reaches into a mapping."
        value={cells.matrix}
        schema={schema}
        keyHints={parameters}
      />
      <ListField<Matrix>
        {...field("cases", "Cases")}
        description="For values that depend on each other. Each case is crossed with the matrix."
        value={cells.cases}
        {...rules(parameters)}
      />
      <ListField<Matrix>
        {...field("exclude", "Exclusions")}
        description="Each leaves out the cells that match it in every parameter."
        value={cells.exclude}
        {...rules(sweptKeys(cells))}
      />
    </>
  );
}

type MatrixProps = FieldProps<Matrix> & { schema: Schema; keyHints: string[] };

function MatrixField({ schema, ...field }: MatrixProps) {
  return (
    <MappingField<unknown[]>
      {...field}
      keyLabel="Parameter"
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
  );
}
