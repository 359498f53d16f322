// SPDX-License-Identifier: Apache-2.0
import { execFileSync } from "node:child_process";
import { expect, type Locator, type Page } from "@playwright/test";
import { button, download, PATIENTLY } from "./pages";

/** Student's t at 97.5%, by degrees of freedom, from a printed table. */
const T_975: Record<number, number> = { 1: 12.7062, 2: 4.30265, 3: 3.18245 };

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** The mean of the clusters' means, and half the width of its 95% interval. */
export function overClusters(clusters: number[][]) {
  const means = clusters.map(mean);
  const value = mean(means);
  const freedom = means.length - 1;
  const variance = mean(means.map((each) => (each - value) ** 2)) / freedom;
  return { value, margin: (T_975[freedom] ?? Number.NaN) * Math.sqrt(variance) };
}

export async function finished(page: Page, campaign: number) {
  const endedAt = async () =>
    (await (await page.request.get(`/api/campaigns/${campaign}`)).json()).finished_at;
  await expect.poll(endedAt, { ...PATIENTLY, intervals: [250] }).not.toBeNull();
}

export function explorerAt(search: Record<string, unknown>): string {
  const spelt = Object.entries(search).map(([key, value]) => [
    key,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  return `/results?${new URLSearchParams(Object.fromEntries(spelt))}`;
}

export async function add(page: Page, field: string, option: string) {
  await page.getByRole("combobox", { name: field, exact: true }).fill(option);
  await page.getByRole("option", { name: option, exact: true }).click();
}

export async function showAs(page: Page, kind: string) {
  await page.getByRole("radiogroup", { name: "Kind" }).getByText(kind, { exact: true }).click();
}

/** The cells of a pivot's row. */
export function pivotRow(within: Page | Locator, heading: string): Locator {
  const page = "page" in within ? within.page() : within;
  const has = page.getByRole("rowheader", { name: heading, exact: true });
  return within.getByRole("row").filter({ has }).getByRole("button");
}

/** Downloads the page's one exhibit. */
export async function exported(page: Page, format: string): Promise<Buffer> {
  await button(page, "Download").click();
  return download(page.getByRole("dialog").getByRole("button", { name: new RegExp(`^${format}`) }));
}

/** For files whose fields hold no comma. */
export function csvRows(file: Buffer): Record<string, string>[] {
  const [names = [], ...rows] = file
    .toString()
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return rows.map((row) =>
    Object.fromEntries(names.map((name, index) => [name, row[index] ?? ""])),
  );
}

/** The numbers that a LaTeX table prints in the row with this heading. */
export function latexRow(table: string, heading: string): string[] {
  const row = table.split("\n").find((line) => line.startsWith(`${heading} &`)) ?? "";
  return row.slice(heading.length).match(/\d+\.\d+(?![\d.]*(em|pt))/g) ?? [];
}

const UNZIP = `import io, json, sys, zipfile
z = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
json.dump({name: z.read(name).decode(errors="replace") for name in z.namelist()}, sys.stdout)`;

export function unzip(input: Buffer): Record<string, string> {
  return JSON.parse(execFileSync("python3", ["-c", UNZIP], { input, maxBuffer: 1e8 }).toString());
}

/** The heights of the rectangles inside a Matplotlib figure's axes. */
export function barHeights(svg: string): number[] {
  const boxes = svg.matchAll(
    /<path d="M \S+ (\S+)\s+L \S+ \S+\s+L \S+ (\S+)\s+L \S+ \S+\s+z\s+" clip-path/g,
  );
  return [...boxes].map(([, foot, top]) => Number(foot) - Number(top));
}
