// SPDX-License-Identifier: Apache-2.0
import { Checkbox, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { valueText } from "../format/values";
import { type FieldPath, useProblem } from "./problems";
import { readJson, readNumber, readScalar, spellScalar } from "./spelling";
import { useDraft, useRefusal } from "./useDraft";

export type FieldProps<V = unknown> = {
  label: string;
  /** In a row of a list, the label is only for screen readers. */
  inRow?: boolean;
  description?: string;
  placeholder?: string;
  required?: boolean;
  path: FieldPath;
  value: V;
  onChange: (value: V) => void;
};

const CODE = {
  spellCheck: false,
  styles: {
    input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 12, paddingBlock: 6 },
  },
};

/** The props that every Mantine input takes from a field. */
export function useInputProps(field: Omit<FieldProps, "value" | "onChange">) {
  const { label, inRow, description, placeholder, required, path } = field;
  const labelling = inRow ? { "aria-label": label } : { label, withAsterisk: required };
  return { ...labelling, description, placeholder, error: useProblem(path) };
}

export function TextField({ multiline, ...field }: FieldProps & { multiline?: boolean }) {
  const props = {
    ...useInputProps(field),
    value: valueText(field.value ?? ""),
    onChange: (event: { target: { value: string } }) => field.onChange(event.target.value),
  };
  return multiline ? <Textarea {...props} {...CODE} autosize /> : <TextInput {...props} />;
}

type SpeltProps<V> = FieldProps<V> & { spell: (value: V) => string; read: (text: string) => V };

/** A line of text that stands for a value of another type. */
export function SpeltField<V>({ spell, read, ...field }: SpeltProps<V>) {
  const [text, setText] = useDraft(field.value, field.onChange, spell, read);
  return (
    <TextInput
      {...useInputProps(field)}
      autoComplete="off"
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}

export function NumberField(field: FieldProps) {
  return <SpeltField {...field} spell={(value) => valueText(value ?? "")} read={readNumber} />;
}

export function ScalarField(field: FieldProps) {
  return <SpeltField {...field} spell={spellScalar} read={readScalar} />;
}

export function BooleanField(field: FieldProps) {
  return (
    <Checkbox
      label={field.label}
      description={field.description}
      error={useProblem(field.path)}
      checked={field.value === true}
      onChange={(event) => field.onChange(event.target.checked)}
    />
  );
}

/** `unset` names the choice of no value. A value that is not among the choices is still shown. */
export function ChoiceField({
  choices,
  unset,
  labelOf,
  ...field
}: FieldProps & {
  choices: unknown[];
  unset?: string;
  labelOf?: (choice: unknown) => string | undefined;
}) {
  const current = JSON.stringify(field.value ?? null);
  const spelt = [...(unset ? [null] : []), ...choices].map((choice) => JSON.stringify(choice));
  const data = [...new Set([...spelt, current])].map((value) => ({
    value,
    label:
      value === "null"
        ? (unset ?? "none")
        : (labelOf?.(readJson(value)) ?? valueText(readJson(value))),
  }));
  return (
    <NativeSelect
      {...useInputProps(field)}
      data={data}
      value={current}
      onChange={(event) => field.onChange(readJson(event.target.value))}
    />
  );
}

/** For whatever has no field of its own. */
export function JsonField(field: FieldProps) {
  const spell = (value: unknown) => (value === "" ? "" : (JSON.stringify(value) ?? ""));
  const read = (text: string) =>
    text.trim() && readJson(text) === undefined ? text : readJson(text);
  const [text, setText] = useDraft(field.value, field.onChange, spell, read);
  const broken = text.trim() !== "" && readJson(text) === undefined;
  const fault = broken ? "This is not JSON. Put text in double quotes." : undefined;
  const props = useInputProps({ placeholder: "JSON", ...field });
  return (
    <Textarea
      {...props}
      {...CODE}
      ref={useRefusal(fault)}
      autosize
      error={fault ?? props.error}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}
