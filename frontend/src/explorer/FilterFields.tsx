// SPDX-License-Identifier: Apache-2.0
import { CloseButton, Input } from "@mantine/core";
import { readScalar } from "../forms/spelling";
import { Adder, Choices } from "./Choices";
import { factorNamed, withFilter } from "./edits";
import classes from "./explorer.module.css";
import { type Editing, factorOptions, keyOf, keyText, valueOptions } from "./options";

/** A filter on a factor that is in view starts with all its values, if there are no more than this. */
const MAX_STARTING_VALUES = 16;

export function FilterAdder({ exhibit, survey, onChange }: Editing) {
  function add(factor: string) {
    const values = factorNamed(survey, factor)?.values ?? [];
    const inView = [...exhibit.rows, ...exhibit.columns].includes(factor);
    const whole = inView && values.length <= MAX_STARTING_VALUES;
    onChange(withFilter(exhibit, factor, whole ? values : values.slice(0, 1)));
  }
  return (
    <Input.Wrapper size="xs" label="Filter" labelElement="div" w={170}>
      <div className={classes.chips}>
        <Adder
          label="Add a filter"
          options={factorOptions(survey).filter(
            ({ value }) => !Object.hasOwn(exhibit.where, value),
          )}
          onAdd={add}
        />
      </div>
    </Input.Wrapper>
  );
}

export function Filters({ exhibit, survey, onChange }: Editing) {
  return Object.entries(exhibit.where).map(([name, values]) => {
    const factor = factorNamed(survey, name);
    const cutShort = factor && factor.count > factor.values.length;
    return (
      <Choices
        key={name}
        label={`Only where ${name} is`}
        chosen={[...new Set(values.map(keyOf))]}
        options={valueOptions(factor)}
        unlisted={(typed) =>
          cutShort && typed ? { value: keyOf(readScalar(typed)), label: typed } : undefined
        }
        nameOf={keyText}
        action={
          <CloseButton
            size={24}
            iconSize={14}
            aria-label={`Remove the filter on ${name}`}
            onClick={() => onChange(withFilter(exhibit, name, []))}
          />
        }
        onChange={(keys) =>
          onChange(
            withFilter(
              exhibit,
              name,
              keys.map((key) => JSON.parse(key)),
            ),
          )
        }
      />
    );
  });
}
