// SPDX-License-Identifier: Apache-2.0
const MAX_LENGTH = 48;

/** A name that the lab takes for an item and its files, made from any title. */
export function nameFrom(title: string, taken: string[] = []): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9_]+/g);
  const stem =
    words
      ?.join("-")
      .slice(0, MAX_LENGTH)
      .replace(/^[-_]+|-$/g, "") || "exhibit";
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  return name;
}
