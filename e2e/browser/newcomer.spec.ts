// SPDX-License-Identifier: Apache-2.0
import type { Page } from "@playwright/test";
import {
  button,
  cells,
  checkLooks,
  download,
  finalState,
  link,
  PATIENTLY,
  panel,
} from "./harness/pages";
import { expect, test } from "./harness/test";

test.use({ signedIn: false });

const PHASES = ["idle", "one_core", "two_core"];
const PREFIXES: Record<string, number> = { "": 1, m: 1e-3, µ: 1e-6 };

function amount(shown: string, unit: string): number {
  const [, digits, prefix = ""] = new RegExp(`^([\\d.]+) (m|µ)?${unit}$`).exec(shown) ?? [];
  return Number(digits) * (PREFIXES[prefix] ?? Number.NaN);
}

async function samplesInView(page: Page): Promise<number> {
  const note = await panel(page, "Visible range")
    .getByText(/samples?$/)
    .innerText();
  return Number(/([\d,]+) sample/.exec(note)?.[1]?.replaceAll(",", ""));
}

/** The share of the chart's columns that hold a colour, which the grey axes and grid do not. */
function drawnShare(page: Page): Promise<number> {
  const chart = page.getByRole("img", { name: "Chart of Total" }).locator("canvas");
  return chart.evaluate((canvas: HTMLCanvasElement) => {
    const { width, height } = canvas;
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
    const columns = new Set<number>();
    for (let at = 0; at < pixels.length; at += 4) {
      if ((pixels[at + 2] ?? 0) - (pixels[at] ?? 0) > 60) columns.add((at / 4) % width);
    }
    return columns.size / width;
  });
}

async function changes(read: () => Promise<unknown>) {
  const before = await read();
  await expect.poll(read, PATIENTLY).not.toEqual(before);
}

test("a newcomer runs the ready-made campaign and reads its energy", async ({ page, lab }) => {
  test.setTimeout(600_000);
  const trace = page.getByRole("application", { name: "Trace" });

  await test.step("the printed link shows two idle boards", async () => {
    await page.goto(lab.link);
    await expect(page).toHaveURL("/");
    for (const board of ["virt-1", "virt-2"]) {
      await expect(panel(page, board)).toContainText("idle");
      await expect(panel(page, board)).toContainText("no reading");
    }
    await checkLooks(page, "farm-new");
  });

  await test.step("they open the ready-made campaign and press Run", async () => {
    await link(page, "Open first-light").click();
    await expect(page.getByRole("textbox", { name: "Name" })).toHaveValue("first-light");
    await checkLooks(page, "form-template");
    await button(page, "Run").click();
    await expect(page.getByRole("heading", { name: "Run 1" })).toBeVisible();
  });

  await test.step("the board is flashed and boots, with its log and power live", async () => {
    await expect(panel(page, "Steps")).toContainText("Flash virt-", PATIENTLY);
    await expect(panel(page, "Power trace").getByText("live", { exact: true })).toBeVisible();
    await changes(() => page.getByRole("log").innerText());
    await changes(() => cells(page, "Visible range", "Total").nth(1).innerText());

    await link(page, "Farm").click();
    const held = page.getByRole("region", { name: /^virt-/ }).filter({ hasText: "busy" });
    await expect(held.getByText(/^[\d.]+ m?W$/)).toBeVisible();
    await expect(held).toContainText("modelled");
    await link(held, "Run 1 of first-light").click();

    await expect(panel(page, "Steps")).toContainText("Wrote and verified", PATIENTLY);
    await expect(panel(page, "Steps")).toContainText("Boot virt-");
    await expect(page.getByRole("status")).toHaveText("running");
  });

  await test.step("the run passes", async () => {
    // On a busy machine the lab rightly calls a stalled run invalid, and says to run it again.
    for (let again = 0; again < 2 && (await finalState(page)) === "invalid"; again++) {
      await expect(page.getByRole("alert")).toContainText("stalled");
      await page.goto("/campaigns/new?template=first-light");
      await button(page, "Run").click();
    }
    expect(await finalState(page)).toBe("passed");
    await expect(page.getByRole("log")).toContainText("Ended: passed");
    await expect(panel(page, "Power trace")).toContainText(/modelled.*100 kHz.*true resolution \d/);
    await expect(cells(page, "Phases", "two_core")).toHaveCount(5);
    await expect.poll(() => drawnShare(page)).toBeGreaterThan(0.9);
    await checkLooks(page, "run");
  });

  await test.step("they zoom by dragging, by wheel and by key, down to single samples", async () => {
    const whole = await samplesInView(page);
    const share = async () => (await samplesInView(page)) / whole;
    const width = (await trace.boundingBox())?.width ?? 0;
    await trace.dragTo(trace, {
      sourcePosition: { x: width * 0.5, y: 60 },
      targetPosition: { x: width * 0.75, y: 60 },
    });
    await expect.poll(share).toBeCloseTo(0.25);
    await page.mouse.wheel(0, -200);
    await expect.poll(share).toBeCloseTo(0.125);
    for (let presses = 0; presses < 24; presses++) await trace.press("+");
    await expect.poll(() => samplesInView(page)).toBe(4);
    await expect.poll(() => drawnShare(page)).toBeGreaterThan(0.9);
    await trace.hover();
    await expect(panel(page, "Power trace").getByText(/^Total[\d.]+ m?W$/)).toBeVisible();
    await button(page, "Reset zoom").click();
    await expect.poll(share).toBe(1);
  });

  await test.step("a phase's range has the phase's energy, and is a URL", async () => {
    const energy = await cells(page, "Phases", "one_core").nth(2).innerText();
    await button(panel(page, "Phases"), "one_core").click();
    await expect(page).toHaveURL(/from=\d+&to=\d+/);
    await page.reload();
    await expect(cells(page, "Visible range", "Total").nth(1)).toHaveText(energy);
  });

  await test.step("each phase's energy is what the downloaded results say", async () => {
    await button(page, "Download results").click();
    const csv = await download(page.getByRole("menuitem", { name: "runs.csv" }));
    const rows = String(csv)
      .split("\r\n")
      .map((row) => row.split(",").slice(-4));
    for (const phase of PHASES) {
      const [, joules, ...labels] = rows.find(([name]) => name === `${phase}_energy_j`) ?? [];
      const shown = amount(await cells(page, "Phases", phase).nth(2).innerText(), "J");
      expect(labels).toEqual(["J", "modelled"]);
      expect(shown / Number(joules)).toBeCloseTo(1, 2.9);
    }
  });

  await test.step("the run keeps its log, its files and what ran where", async () => {
    await page.getByRole("tab", { name: "Log" }).click();
    await page.getByRole("combobox", { name: "Filter by source" }).selectOption("console");
    await expect(page.getByRole("log")).not.toContainText("Ended: passed");
    await page.getByRole("log").press("Home");
    await expect(page.getByRole("log")).toContainText("U-Boot");
    await checkLooks(page, "run-log");

    await page.getByRole("tab", { name: "Metrics and files" }).click();
    expect(String(await download(link(page, "checksums.txt")))).toMatch(/^\w{64} {2}input$/m);
    await checkLooks(page, "run-results");

    await page.getByRole("tab", { name: "What ran where" }).click();
    await expect(page.getByRole("region", { name: "Board virt-" })).toContainText(/stock.*\w{64}/);
    await expect(panel(page, "Software")).toContainText("labgrid");
    await checkLooks(page, "run-setup");
  });

  await test.step("the campaign's expectations hold", async () => {
    await link(page, "first-light").click();
    expect(await finalState(page)).toBe("passed");
    await expect(panel(page, "Expectations")).toContainText("3 of 3 hold");
    await checkLooks(page, "campaign");
  });
});
