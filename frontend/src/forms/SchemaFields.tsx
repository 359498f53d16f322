// SPDX-License-Identifier: Apache-2.0
import { Stack, Switch } from "@mantine/core";
import { useState } from "react";
import { blankValue, isMapping, type Mapping } from "./defaults";
import { FileField } from "./FileField";
import {
  BooleanField,
  ChoiceField,
  type FieldProps,
  JsonField,
  NumberField,
  ScalarField,
  TextField,
} from "./fields";
import { FieldGroup, ListField, MappingField } from "./groups";
import { describeBounds, resolve, type Schema, shapeOf } from "./schema";

type Schemas = { schema: Schema; root: Schema };

/** A field for each property of an object's schema. The lab does the checking. */
export function SchemaFields(props: Schemas & Omit<FieldProps<Mapping>, "label">) {
  const { schema, root, path, value, onChange } = props;
  const properties = schema.properties ?? {};
  // A key that the schema no longer has stays in view, where it can be cleared.
  const keys = [...new Set([...Object.keys(properties), ...Object.keys(value)])];
  return (
    <Stack gap="sm">
      {keys.map((key) => {
        const property = resolve(properties[key] ?? {}, root);
        return (
          <SchemaField
            key={key}
            schema={property}
            root={root}
            label={property.title ?? titleOf(key)}
            description={property.description?.replaceAll("`", "")}
            required={schema.required?.includes(key)}
            path={[...path, key]}
            value={value[key]}
            onChange={(child) => onChange({ ...value, [key]: child })}
          />
        );
      })}
    </Stack>
  );
}

/** As Pydantic words the titles that it does write. */
function titleOf(key: string): string {
  return key.replaceAll("_", " ").replace(/\b\w/g, (initial) => initial.toUpperCase());
}

function SchemaField({ schema: unresolved, root, ...field }: Schemas & FieldProps) {
  const schema = resolve(unresolved, root);
  const shape = shapeOf(schema);
  const { value } = field;
  const items = (inner: Schema) => ({
    blank: () => blankValue(inner, root),
    renderItem: (item: FieldProps) => <SchemaField {...item} schema={inner} root={root} />,
  });

  switch (shape.kind) {
    case "text":
    case "multiline":
      return <TextField {...field} multiline={shape.kind === "multiline"} />;
    case "file":
      return <FileField {...field} />;
    case "number": {
      const description = [field.description, describeBounds(schema)].filter(Boolean).join(" ");
      return <NumberField {...field} description={description} />;
    }
    case "boolean":
      return <BooleanField {...field} />;
    case "scalar":
      return <ScalarField placeholder="Value" {...field} />;
    case "choice":
      return <ChoiceField {...field} choices={shape.choices} />;
    case "optional":
      return <OptionalField {...field} schema={shape.inner} root={root} />;
    case "list":
      if (value !== undefined && !Array.isArray(value)) break;
      return <ListField {...field} {...items(shape.inner)} value={value ?? []} />;
    case "mapping":
      if (value !== undefined && !isMapping(value)) break;
      return <MappingField {...field} {...items(shape.inner)} value={value ?? {}} />;
    case "object":
      if (value !== undefined && !isMapping(value)) break;
      return (
        <FieldGroup {...field} indented>
          <SchemaFields
            {...field}
            schema={schema}
            root={root}
            value={value ?? (blankValue(schema, root) as Mapping)}
          />
        </FieldGroup>
      );
  }
  return <JsonField {...field} />;
}

/** Null when switched off. Emptying the field does not switch it off. */
function OptionalField({ schema, root, ...field }: Schemas & FieldProps) {
  const [switchedOn, setSwitchedOn] = useState(false);
  const given = field.value === undefined ? switchedOn : field.value !== null;
  function toggle() {
    setSwitchedOn(!given);
    field.onChange(given ? null : blankValue(schema, root));
  }
  const onChange = (value: unknown) => {
    setSwitchedOn(true);
    field.onChange(value);
  };
  return (
    <Stack gap={6}>
      <Switch
        label={`Set ${field.label}`}
        description={given ? undefined : field.description}
        checked={given}
        onChange={toggle}
      />
      {given && <SchemaField {...field} schema={schema} root={root} onChange={onChange} />}
    </Stack>
  );
}
