// SPDX-License-Identifier: Apache-2.0
/** Readers for a URL's query. People edit URLs, so a value that makes no sense reads as absent. */

type Reader<T> = (value: unknown) => T | undefined;

/** The query that a table of readers reads. */
export type Search<R extends Record<string, Reader<unknown>>> = {
  [K in keyof R]?: ReturnType<R[K]>;
};

export function searchOf<R extends Record<string, Reader<unknown>>>(readers: R) {
  return (search: Record<string, unknown>) =>
    Object.fromEntries(
      Object.entries(readers).map(([key, read]) => [key, read(search[key])]),
    ) as Search<R>;
}

export const integer: Reader<number> = (value) =>
  Number.isSafeInteger(value) ? (value as number) : undefined;

export const positive: Reader<number> = (value) =>
  typeof value === "number" && value > 0 ? integer(value) : undefined;

export const finite: Reader<number> = (value) =>
  Number.isFinite(value) ? (value as number) : undefined;

export const text: Reader<string> = (value) =>
  typeof value === "string" || typeof value === "number" ? String(value) : undefined;

export const flag: Reader<boolean> = (value) => value === true || undefined;

/** A list, without repeats and without the items that make no sense. A lone item is a list. */
export function listOf<T>(read: Reader<T>): Reader<T[]> {
  return (value) =>
    value === undefined
      ? undefined
      : [...new Set([value].flat().map(read))].filter((item) => item !== undefined);
}

/** A list in which repeats count. A lone item is a list. */
export function sequenceOf<T>(read: Reader<T>): Reader<T[]> {
  return (value) =>
    value === undefined
      ? undefined
      : [value]
          .flat()
          .map(read)
          .filter((item) => item !== undefined);
}

/** A mapping, without the entries that make no sense. */
export function mappingOf<T>(read: Reader<T>): Reader<Record<string, T>> {
  return (value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    const entries = Object.entries(value).map(([key, item]) => [key, read(item)]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  };
}

/** A path on this site, so that a crafted link cannot send someone elsewhere. */
export const localPath: Reader<string> = (value) =>
  typeof value === "string" && /^\/(?!\/)[^\\\s]*$/.test(value) ? value : undefined;

export function oneOf<const T extends string>(choices: readonly T[]): Reader<T> {
  return (value) => choices.find((choice) => choice === value);
}
