// SPDX-License-Identifier: Apache-2.0
const FLAG_HINT = / \((?:such as )?--[a-z](?:[^()]|\([^()]*\))*\)/g;

/** The importer names each remedy in words, and then by its flag, which is no use in a browser. */
export function withoutFlags(advice: string): string {
  return advice.replace(FLAG_HINT, "");
}
