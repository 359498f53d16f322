// SPDX-License-Identifier: Apache-2.0
import { Tag } from "../ui/labels";
import classes from "./recordings.module.css";
import type { FieldValue } from "./types";
import { bitsText, VARIATIONS } from "./words";

export function Varies({ varies }: { varies: FieldValue["varies"] }) {
  return varies && <Tag title={VARIATIONS[varies]}>{varies}</Tag>;
}

const isClear = ({ value, meaning }: FieldValue) => BigInt(value) === 0n && !meaning;

/** A value's bit fields. Those that are 0 are muted. */
export function FieldTable({ fields }: { fields: FieldValue[] }) {
  return (
    <table aria-label="Bit fields" className={classes.dense}>
      <tbody>
        {fields.map((field) => (
          <tr key={`${field.name} ${field.low}`} className={isClear(field) ? "muted" : undefined}>
            <td className={classes.bits}>{bitsText(field)}</td>
            <td>{field.name}</td>
            <td>{field.value}</td>
            <td>
              {field.meaning ?? (BigInt(field.value) > 9n && String(BigInt(field.value)))}{" "}
              <Varies varies={field.varies} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The fields that are set, in a line. */
export function fieldsText(fields: FieldValue[]): string {
  const spell = ({ name, high, low, value, meaning }: FieldValue) =>
    high === low && !meaning ? name : `${name}=${meaning ?? value}`;
  return fields
    .filter((field) => !isClear(field))
    .map(spell)
    .join(" ");
}
