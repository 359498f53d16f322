// SPDX-License-Identifier: Apache-2.0
/** A parameter's value as the lab's exports spell it. */
export function valueText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function pairTexts(mapping: Record<string, unknown>): string[] {
  return Object.entries(mapping).map(([key, value]) => `${key}=${valueText(value)}`);
}
