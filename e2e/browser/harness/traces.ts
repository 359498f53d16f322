// SPDX-License-Identifier: Apache-2.0
import { expect, type Locator, type Page } from "@playwright/test";
import { cells } from "./pages";

const PREFIXES: Record<string, number> = { "": 1, k: 1e3, m: 1e-3, µ: 1e-6 };

/** The number that a cell shows, in the unit without its prefix. */
export function amount(shown: string, unit: string): number {
  const [, sign, digits = "", prefix = ""] =
    new RegExp(`^([+−-]?)([\\d.,]+) ?([kmµ])?${unit}$`).exec(shown.trim()) ?? [];
  const size = Number.parseFloat(digits.replaceAll(",", "")) * (PREFIXES[prefix] ?? Number.NaN);
  return sign === "−" || sign === "-" ? -size : size;
}

/** Waits for a cell to show a value, to its four digits. */
export async function shows(cell: Locator, value: number, unit: string) {
  await expect
    .poll(async () => amount(await cell.innerText(), unit) / value, `${value} ${unit}`)
    .toBeCloseTo(1, 2.9);
}

/** The cell under a heading, in the row that has a cell with this name. */
export async function figure(page: Page, table: string, row: string, heading: string) {
  const headings = page.getByRole("table", { name: table, exact: true }).locator("> thead th");
  await expect(headings.getByText(heading, { exact: true })).toBeVisible();
  return cells(page, table, row).nth((await headings.allInnerTexts()).indexOf(heading));
}

export function csv(header: string, count: number, row: (index: number) => unknown[] | null) {
  const rows = Array.from({ length: count }, (_, index) => row(index)?.join(","));
  return `${[header, ...rows.filter(Boolean)].join("\n")}\n`;
}

/** Imports through the API, and returns the trace's id. */
export async function importTrace(page: Page, name: string, table: string, marks?: string) {
  const post = async (path: string, data: object) => {
    const answer = await page.request.post(path, { data });
    await expect(answer).toBeOK();
    return answer.json();
  };
  const upload = async (text: string) => (await post("/api/blobs", Buffer.from(text))).sha256;
  const body = { name, blob: await upload(table), marks_blob: marks && (await upload(marks)) };
  return (await post("/api/imports", body)).id as number;
}

export const surfaceOf = (page: Page) => page.getByRole("application", { name: "Trace" });

/** Drags across an element, between two fractions of its width. */
export async function drag(across: Locator, from: number, to: number) {
  await across.hover({ position: { x: 20, y: 10 } });
  const { x, y, width } = (await across.boundingBox()) ?? { x: 0, y: 0, width: 0 };
  const { mouse } = across.page();
  await mouse.move(x + from * width, y + 10);
  await mouse.down();
  await mouse.move(x + to * width, y + 10, { steps: 3 });
  await mouse.up();
}

/**
 * How high the colour reaches in each pixel along the time axis, as a share of the highest; null
 * where there is none. The axes and the grid are grey, and so do not count.
 */
export async function skyline(page: Page, lane: string): Promise<(number | null)[]> {
  const axisPixels = (await surfaceOf(page).boundingBox())?.width ?? 0;
  const chart = page.getByRole("img", { name: `Chart of ${lane}`, exact: true }).locator("canvas");
  const heights = await chart.evaluate((canvas: HTMLCanvasElement, pixels) => {
    const { width, height } = canvas;
    const image = canvas.getContext("2d")?.getImageData(width - pixels, 0, pixels, height);
    return Array.from({ length: pixels }, (_, x) => {
      for (let y = 0; y < height; y++) {
        const at = 4 * (y * pixels + x);
        const [red = 0, , blue = 0, alpha = 0] = image?.data.subarray(at, at + 4) ?? [];
        if (Math.abs(blue - red) > 30 && alpha > 40) return height - y;
      }
      return null;
    });
  }, axisPixels);
  const highest = Math.max(...heights.map((height) => height ?? 0));
  return heights.map((height) => height && height / highest);
}

export async function drawnShare(page: Page, lane: string): Promise<number> {
  const heights = await skyline(page, lane);
  return heights.filter((height) => height !== null).length / heights.length;
}

export async function samplesIn(page: Page, panel: string): Promise<number> {
  const note = page
    .getByRole("region", { name: panel, exact: true })
    .getByText(/, [\d,]+ samples?$/);
  return Number(/([\d,]+) samples?$/.exec(await note.innerText())?.[1]?.replaceAll(",", ""));
}

/** A number in the page's query. */
export const queried = (page: Page, key: string) =>
  Number(new URL(page.url()).searchParams.get(key) ?? Number.NaN);
