// SPDX-License-Identifier: Apache-2.0
import type { Page } from "@playwright/test";
import { button, cells, checkLooks, download, field, panel } from "./harness/pages";
import { expect, test } from "./harness/test";
import {
  csv,
  drag,
  figure,
  importTrace,
  queried,
  samplesIn,
  shows,
  skyline,
  surfaceOf,
} from "./harness/traces";

/**
 * 100 s at 1 kHz. The radio draws 0.5 W. The CPU draws 1 W, but 3 W from 20 s to 40 s, and 30 W
 * for the one sample at 50.001 s. There are no samples between 60 s and 70 s.
 */
const BENCH = csv("time (s),cpu power (W),radio power (W)", 100_001, (ms) => {
  const cpu = ms === 50_001 ? 30 : ms >= 20_000 && ms <= 40_000 ? 3 : 1;
  return ms > 60_000 && ms < 70_000 ? null : [ms / 1000, cpu, 0.5];
});
const MARKS = `name,start (s),end (s),operations
rest,2,12,1
work,21,25,100
work,30,36,100
blink,45.0002,45.0008,1
torn,58,72,1
`;

let bench: Promise<number> | undefined;

async function open(page: Page, query = "") {
  bench ??= importTrace(page, "bench.csv", BENCH, MARKS);
  await page.goto(`/traces/${await bench}${query}`);
  await expect(surfaceOf(page)).toBeVisible();
}

test("a one-sample spike shows from afar, and a gap is not drawn", async ({ page }) => {
  await open(page);
  const secondsWhere = async (wanted: (height: number | null) => boolean) => {
    const heights = await skyline(page, "Total");
    const found = heights.flatMap((h, x) => (wanted(h) ? (100 * x) / heights.length : []));
    return [found[0], found.at(-1)].map((seconds) => Math.round(seconds ?? -1));
  };
  await expect.poll(() => secondsWhere((height) => (height ?? 0) > 0.5)).toEqual([50, 50]);
  expect(await secondsWhere((height) => height === null)).toEqual([60, 70]);
  await expect(surfaceOf(page)).toContainText(/Gap of 10(\.00)? s/);
  await drag(surfaceOf(page), 0.65, 0.65);
  await expect(page.getByText("Totalno reading")).toBeVisible();

  // 90 s at 1.5 W, 20 s at 2 W more, and a millisecond at 29 W more.
  await shows(cells(page, "Visible range", "Total 90% has readings").nth(1), 175.03, "J");
  await expect(panel(page, "Visible range")).toContainText("leave out 1 gap");
});

test("the wheel, drags and keys lead to the spike's one sample, and back", async ({ page }) => {
  await open(page);
  const surface = surfaceOf(page);
  const seconds = () => ["from", "to"].map((key) => Math.round(queried(page, key) / 1e9));
  await drag(surface, 0.2, 0.2);
  await page.mouse.wheel(0, -200);
  await expect.poll(seconds).toEqual([10, 60]);
  await page.keyboard.press("d");
  await page.keyboard.press("d");
  await expect.poll(seconds).toEqual([35, 85]);
  await page.keyboard.down("Shift");
  await drag(surface, 0.3, 0.5);
  await page.keyboard.up("Shift");
  await expect.poll(seconds).toEqual([25, 75]);
  await page.getByText("Zoom", { exact: true }).click();
  await drag(surface, 0.4, 0.6);
  await expect.poll(seconds).toEqual([45, 55]);
  await drag(page.getByRole("img", { name: "The whole trace" }).locator(".."), 0.5, 0.8);
  await expect.poll(seconds).toEqual([75, 85]);

  await open(page, "?from=49001000000&to=51001000000");
  for (let presses = 0; presses < 8; presses++) await surface.press("+");
  await expect.poll(() => samplesIn(page, "Visible range")).toBe(7);
  await surface.hover();
  await expect(page.getByText(/^cpu30 W$/)).toBeVisible();
  await surface.press("?");
  await expect(page.getByRole("dialog")).toContainText("Zoom to the selection");
  await checkLooks(page, "trace-keys");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await surface.press("0");
  await expect.poll(() => samplesIn(page, "Visible range")).toBe(90_002);
});

test("a dragged range has its energy, and can be adjusted or refused", async ({ page }) => {
  await open(page);
  const energy = (rail: string) => figure(page, "Selection", rail, "Energy");
  const edge = async (name: string) =>
    Number(await field(page, `${name}, in seconds`).inputValue());
  await drag(surfaceOf(page), 0.1, 0.3);
  const [from, to] = [await edge("From"), await edge("To")];
  expect([Math.round(from), Math.round(to)]).toEqual([10, 30]);
  await shows(await energy("cpu"), 20 - from + 3 * (to - 20), "J");
  await expect(surfaceOf(page)).toContainText(
    `${await (await energy("Total")).innerText()} · mean`,
  );
  await shows(await energy("radio"), 0.5 * (to - from), "J");

  await drag(surfaceOf(page), to / 100, 0.45);
  expect([await edge("From"), Math.round(await edge("To"))]).toEqual([from, 45]);
  await shows(await energy("Total"), 1.5 * ((await edge("To")) - from) + 40, "J");

  await field(page, "To, in seconds").fill(String((from + 0.0005).toFixed(4)));
  await page.keyboard.press("Enter");
  await expect(await energy("Total")).toContainText("It lasts 500 µs");
  await expect(panel(page, "Selection")).not.toContainText(/\d [mµ]?J/);
  await expect(button(page, "Use as idle")).toBeDisabled();
});

test("phases open to their rails and occurrences, and idle is taken off on request", async ({
  page,
}) => {
  await open(page);
  const work = (heading: string) => figure(page, "Phases", "work", heading);
  await expect(await work("Count")).toHaveText("2");
  await expect(await work("Operations")).toHaveText("200");
  await shows(await work("Energy"), 35, "J");
  await shows(await work("Each operation"), (0.14 + 0.21) / 2, "J");
  await expect(await figure(page, "Phases", "blink", "Energy")).toContainText("It lasts 600 µs");
  await button(panel(page, "Power trace"), "torn").click();
  await expect(await figure(page, "Selection", "Total", "Energy")).toContainText(
    "no readings for 10 s",
  );
  await expect(page.getByText(/^Net/)).toHaveCount(0);

  await page
    .getByRole("combobox", { name: "Subtract idle power" })
    .selectOption("Idle: the phase rest");
  await shows(await work("Net energy"), 20, "J");
  await expect(panel(page, "Phases")).toContainText(/leave out idle power: .*'rest', 1.500 W/);

  await button(page.getByRole("table", { name: "Phases" }), "work").click();
  await shows(await figure(page, "By rail", "radio", "Energy"), 5, "J");
  await page.getByRole("button", { name: /^Go to 30\./ }).click();
  await shows(await figure(page, "Selection", "Total", "Net energy"), 12, "J");
  await checkLooks(page, "trace-phases");
});

test("the whole view is in the URL, through a reload and Back", async ({ page }) => {
  await open(page, "?select_from=80000000000&select_to=90000000000&phase=work");
  await button(page, "Use as idle").click();
  await page.getByRole("button", { name: /^Go to 21\./ }).click();
  await button(page, "Lanes").click();
  await page.getByRole("checkbox", { name: "radio" }).uncheck();
  await expect(page).toHaveURL(/hide=/);
  const restored = async () => {
    await expect(page.getByRole("img", { name: /^Chart of/ })).toHaveCount(2);
    await expect(field(page, "From, in seconds")).toHaveValue("21");
    await shows(await figure(page, "Selection", "Total", "Net energy"), 8, "J");
    await expect(panel(page, "Selection")).toContainText("the 10 s from 80 s");
    await expect(panel(page, "Power trace").getByText("24.0 s", { exact: true })).toBeVisible();
  };
  await page.reload();
  await restored();
  await page.getByRole("link", { name: "Overview" }).click();
  await page.goBack();
  await restored();
  await page.goBack();
  await expect(field(page, "From, in seconds")).toHaveValue("80");
  await expect(page.getByRole("img", { name: /^Chart of/ })).toHaveCount(3);
});

test("a range is exported in each format, or refused in words", async ({
  page,
  expectedErrors,
}) => {
  await open(
    page,
    "?from=62000000000&to=68000000000&select_from=50000000000&select_to=50003000000",
  );
  const format = (name: string) => page.getByRole("button", { name });
  const exported = async (name: string, scope = "Selection") => {
    await button(page, "Export").click();
    await page.getByRole("radio", { name: scope }).check();
    const file = await download(format(name));
    await expect(format(name)).toHaveCount(0);
    return file;
  };
  const [header = [], ...rows] = String(await exported("CSV"))
    .trim()
    .split(/\r?\n/)
    .map((row) => row.split(","));
  const column = (name: string) =>
    rows.map((row) => Number(row[header.findIndex((h) => h.includes(name))]));
  expect(column("time")).toEqual([50, 50.001, 50.002]);
  expect(column("cpu")).toEqual([1, 30, 1]);
  expect(String(await exported("Parquet", "Whole trace"))).toMatch(/^PAR1.*PAR1$/s);
  expect(String(await exported("JLS"))).toMatch(/^jlsfmt/);
  expect(String(await exported("Perfetto"))).toContain("radio");

  expectedErrors.push(/status of 422/);
  await button(page, "Export").click();
  await page.getByRole("radio", { name: "Visible range" }).check();
  await format("CSV").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("no samples");
  await checkLooks(page, "trace-export");
});

test("twenty rails and thousands of phases stay a page's worth", async ({ page }) => {
  const rails = Array.from({ length: 20 }, (_, rail) => rail + 1);
  const table = csv(`time (s),${rails.map((rail) => `rail${rail} power (W)`)}`, 4001, (ms) => [
    ms / 1000,
    ...rails,
  ]);
  const marks = csv("name,start (s),end (s)", 2000, (n) => ["step", n / 500, (n + 1) / 500]);
  await page.goto(`/traces/${await importTrace(page, "wide.csv", table, marks)}`);
  await shows(await figure(page, "Phases", "step", "Energy"), 4 * 210, "J");
  await expect(button(page, "2,000 phases")).toBeVisible();
  await page.getByRole("img", { name: "Chart of rail20" }).scrollIntoViewIfNeeded();
  await expect(panel(page, "Power trace").getByText("Overview")).toBeInViewport();
  await expect.poll(async () => (await skyline(page, "rail20")).every(Boolean)).toBe(true);
});
