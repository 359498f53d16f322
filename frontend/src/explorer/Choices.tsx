// SPDX-License-Identifier: Apache-2.0
import { CloseButton, type ComboboxData, Menu, Select, UnstyledButton } from "@mantine/core";
import { type ReactNode, useId, useState } from "react";
import classes from "./explorer.module.css";

export type Option = { value: string; label: string; group?: string };

const MAX_OFFERED = 200;

function grouped(options: Option[]): ComboboxData {
  const groups = [...new Set(options.map(({ group }) => group))];
  const itemsOf = (group?: string) =>
    options
      .filter((option) => option.group === group)
      .map(({ value, label }) => ({ value, label }));
  return groups.flatMap(
    (group): ComboboxData => (group ? [{ group, items: itemsOf(group) }] : itemsOf()),
  );
}

type AdderProps = {
  label: string;
  placeholder?: string;
  options: Option[];
  /** What the typed text names, if it is among no options. */
  unlisted?: (typed: string) => Option | undefined;
  onAdd: (value: string) => void;
};

/** A menu that can be typed into, and that forgets each choice once it has passed it on. */
export function Adder({ label, placeholder = "Add…", options, unlisted, onAdd }: AdderProps) {
  const [typed, setTyped] = useState("");
  const extra = unlisted?.(typed);
  const offered =
    extra && !options.some(({ value }) => value === extra.value) ? [...options, extra] : options;
  return (
    <Select
      className={classes.adder}
      size="xs"
      variant="unstyled"
      aria-label={label}
      placeholder={placeholder}
      nothingFoundMessage="Nothing more to add"
      comboboxProps={{ width: 320, position: "bottom-start", shadow: "md", keepMounted: false }}
      searchable
      selectFirstOptionOnChange
      limit={MAX_OFFERED}
      data={grouped(offered)}
      value={null}
      searchValue={typed}
      onSearchChange={setTyped}
      onChange={(value) => {
        setTyped("");
        if (value !== null) onAdd(value);
      }}
    />
  );
}

type Props = Pick<AdderProps, "options" | "unlisted" | "placeholder"> & {
  label: string;
  hint?: string;
  chosen: string[];
  /** For a chosen value that is among no options. */
  nameOf?: (value: string) => string;
  /** More items for a chosen value's menu. */
  menuOf?: (value: string) => ReactNode;
  action?: ReactNode;
  onChange: (chosen: string[]) => void;
};

/** Some of the options, in an order that the user sets. */
export function Choices({
  label,
  hint,
  chosen,
  options,
  nameOf,
  menuOf,
  action,
  onChange,
  ...adding
}: Props) {
  const labelId = useId();
  const labels = new Map(options.map(({ value, label }) => [value, label]));
  const move = (from: number, to: number) =>
    onChange(chosen.toSpliced(from, 1).toSpliced(to, 0, chosen[from] as string));
  return (
    <fieldset aria-labelledby={labelId} className={classes.choices}>
      <div className={classes.choicesLabel}>
        <span id={labelId}>{label}</span> <span className="muted">{hint}</span> {action}
      </div>
      <div className={classes.chips}>
        {chosen.map((value, index) => {
          const name = labels.get(value) ?? nameOf?.(value) ?? value;
          return (
            <span key={value} className={classes.chip}>
              <Menu position="bottom-start" shadow="md">
                <Menu.Target>
                  <UnstyledButton title={name}>{name}</UnstyledButton>
                </Menu.Target>
                <Menu.Dropdown>
                  <Menu.Item disabled={index === 0} onClick={() => move(index, index - 1)}>
                    Move earlier
                  </Menu.Item>
                  <Menu.Item
                    disabled={index === chosen.length - 1}
                    onClick={() => move(index, index + 1)}
                  >
                    Move later
                  </Menu.Item>
                  <Menu.Item disabled={chosen.length === 1} onClick={() => onChange([value])}>
                    Keep only this
                  </Menu.Item>
                  {menuOf?.(value)}
                </Menu.Dropdown>
              </Menu>
              <CloseButton
                size={24}
                iconSize={14}
                aria-label={`Remove ${name}`}
                onClick={() => onChange(chosen.toSpliced(index, 1))}
              />
            </span>
          );
        })}
        <Adder
          {...adding}
          label={`Add to ${label}`}
          options={options.filter(({ value }) => !chosen.includes(value))}
          onAdd={(value) => onChange([...chosen, value])}
        />
      </div>
    </fieldset>
  );
}
