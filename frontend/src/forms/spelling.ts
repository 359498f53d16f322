// SPDX-License-Identifier: Apache-2.0
/** How values are typed in one line. Whatever is spelt here reads back as the same value. */

/** Undefined if the text is not JSON. */
export function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Text that is not a number is kept as it is, for the lab to refuse by name. */
export function readNumber(text: string): number | string | undefined {
  if (text.trim() === "") return undefined;
  const decimal = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text);
  return decimal && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** A number or truth value only where no character would be lost: 1.10 and 007 stay text. */
export function readScalar(text: string): unknown {
  const value = readJson(text);
  if (typeof value === "string") return readScalar(value) === value ? text : value;
  const exact = ["number", "boolean"].includes(typeof value) && String(value) === text;
  return exact ? value : text;
}

export function spellScalar(value: unknown): string {
  if (value === undefined) return "";
  return typeof value === "string" && readScalar(value) === value ? value : JSON.stringify(value);
}

/** Splits at the commas that are outside quotes and brackets. */
function splitItems(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const token of text.match(/"(?:\\.|[^"\\])*"|./gs) ?? []) {
    if (token === "[" || token === "{") depth += 1;
    if (token === "]" || token === "}") depth -= 1;
    if (token === "," && depth <= 0) items.push("");
    else items[items.length - 1] += token;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** `type` is the JSON Schema type of the items, if they have just one. */
export function readList(text: string, type?: unknown): unknown[] {
  return splitItems(text).map((item) => {
    const json = readJson(item);
    if (typeof json === "string" || typeof json === "object") return json;
    if (type === "string") return item;
    return type === "number" || type === "integer" ? readNumber(item) : readScalar(item);
  });
}

export function spellList(values: unknown[], type?: unknown): string {
  const bare = (value: unknown) =>
    typeof value === "string" && /^[\w.+/:-]+$/.test(value) && readList(value, type)[0] === value;
  return values.map((value) => (bare(value) ? value : JSON.stringify(value))).join(", ");
}
