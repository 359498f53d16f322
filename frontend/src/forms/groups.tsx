// SPDX-License-Identifier: Apache-2.0
import { Button, Input, Stack, TextInput } from "@mantine/core";
import { Plus, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { IconButton } from "../ui/buttons";
import type { FieldProps } from "./fields";
import classes from "./groups.module.css";
import { useProblem } from "./problems";
import { useDraft, useRefusal } from "./useDraft";

type GroupProps = Pick<FieldProps, "label" | "description" | "path"> & {
  indented?: boolean;
  children: ReactNode;
};

export function FieldGroup({ label, description, path, indented, children }: GroupProps) {
  const problem = useProblem(path, "own");
  return (
    <fieldset className={classes.group}>
      <legend>{label}</legend>
      <Stack gap={6} className={indented ? classes.indented : undefined}>
        {description && <Input.Description>{description}</Input.Description>}
        {children}
        {problem && <Input.Error>{problem}</Input.Error>}
      </Stack>
    </fieldset>
  );
}

type Items<V> = {
  /** What a new row holds. */
  blank: () => V;
  renderItem: (field: FieldProps<V>, key: string) => ReactNode;
};

type RowsProps<R> = Omit<GroupProps, "children"> & {
  rows: R[];
  setRows: (rows: R[]) => void;
  blank: () => R;
  renderRow: (row: R, setRow: (row: R) => void, position: number) => ReactNode;
};

function Rows<R>({ rows, setRows, blank, renderRow, ...group }: RowsProps<R>) {
  return (
    <FieldGroup {...group}>
      {rows.map((row, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row's place is all that identifies it
        <div key={position} className={classes.row}>
          {renderRow(row, (changed) => setRows(rows.with(position, changed)), position)}
          <IconButton
            label={`Remove ${group.label} ${position + 1}`}
            onClick={() => setRows(rows.toSpliced(position, 1))}
          >
            <X />
          </IconButton>
        </div>
      ))}
      <div>
        <Button
          variant="default"
          size="compact-sm"
          leftSection={<Plus />}
          aria-label={`Add to ${group.label}`}
          onClick={() => setRows([...rows, blank()])}
        >
          Add
        </Button>
      </div>
    </FieldGroup>
  );
}

export function ListField<V>({
  value,
  onChange,
  renderItem,
  ...group
}: FieldProps<V[]> & Items<V>) {
  return (
    <Rows
      {...group}
      rows={value}
      setRows={onChange}
      renderRow={(value, onChange, position) => {
        const label = `${group.label} ${position + 1}`;
        const path = [...group.path, position];
        return renderItem({ label, inRow: true, path, value, onChange }, String(position));
      }}
    />
  );
}

type MappingProps<V> = FieldProps<Record<string, V>> &
  Items<V> & {
    keyLabel?: string;
    keyHints?: string[];
    /** For rows whose items have labels of their own. */
    labelRows?: boolean;
  };

export function MappingField<V>(props: MappingProps<V>) {
  const {
    value,
    onChange,
    blank,
    renderItem,
    keyLabel = "Name",
    keyHints,
    labelRows,
    ...group
  } = props;
  const hintsId = useId();
  const [rows, setRows] = useDraft<Record<string, V>, [string, V][]>(
    value,
    onChange,
    Object.entries,
    Object.fromEntries,
  );
  return (
    <>
      <Rows
        {...group}
        rows={rows}
        setRows={setRows}
        blank={(): [string, V] => ["", blank()]}
        renderRow={([key, value], setRow, position) => {
          const label = `${group.label} ${position + 1}`;
          const onChange = (value: V) => setRow([key, value]);
          return (
            <>
              <KeyInput
                aria-label={`${label} ${keyLabel.toLowerCase()}`}
                {...(labelRows ? { label: keyLabel } : { placeholder: keyLabel })}
                list={hintsId}
                value={key}
                taken={rows.some(([other], place) => other === key && place < position)}
                onChange={(key) => setRow([key, value])}
              />
              {renderItem(
                {
                  label: `${label} value`,
                  inRow: true,
                  path: [...group.path, key],
                  value,
                  onChange,
                },
                key,
              )}
            </>
          );
        }}
      />
      <datalist id={hintsId}>
        {keyHints?.map((hint) => (
          <option key={hint} value={hint} />
        ))}
      </datalist>
    </>
  );
}

type KeyProps = {
  "aria-label": string;
  label?: string;
  placeholder?: string;
  list: string;
  value: string;
  taken: boolean;
  onChange: (key: string) => void;
};

function KeyInput({ taken, onChange, ...input }: KeyProps) {
  const repeated = taken && input.value ? "This is given twice. Remove one." : undefined;
  return (
    <TextInput
      {...input}
      className={classes.key}
      ref={useRefusal(input.value ? repeated : "Fill this in, or remove the row.")}
      error={repeated}
      autoComplete="off"
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
