// SPDX-License-Identifier: Apache-2.0
import type { FieldProps } from "./fields";
import type { FieldPath } from "./problems";

/** Makes the props that tie a field to one key of an object. */
export function bind<T extends object>(
  object: T,
  edit: (change: Partial<T>) => void,
  path: FieldPath = [],
) {
  return (key: keyof T & string, label: string): FieldProps => ({
    label,
    path: [...path, key],
    value: object[key],
    onChange: (value) => edit({ [key]: value } as Partial<T>),
  });
}
