// SPDX-License-Identifier: Apache-2.0
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { button, cells, checkLooks, choose, field, link, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

let folder: string;
test.beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "boardyard-recordings-"));
  execFileSync(".venv/bin/python", ["-m", "e2e.harness.recordings", folder], { cwd: ROOT });
});
test.afterAll(() => rm(folder, { recursive: true }));

async function upload(page: Page, picker: string, ...names: string[]) {
  await page.goto("/recordings");
  const choosing = page.waitForEvent("filechooser");
  await button(page, picker).click();
  await (await choosing).setFiles(names.map((name) => join(folder, name)));
}

const tab = (page: Page, name: string) => page.getByRole("tab", { name });
const rows = (page: Page) => page.getByRole("grid").locator("tbody tr");
const selected = (page: Page) => page.getByRole("row", { selected: true });

test("a Mali folder's jobs lead to their fields, descriptors and bytes", async ({ page }) => {
  await upload(page, "Choose a folder", "mali");
  await expect(page.getByRole("status")).toHaveText("sound unsigned");
  await expect(page.getByRole("tab")).toHaveText([
    "Events",
    "Jobs",
    "Registers",
    "Memory",
    "Soundness (1)",
  ]);
  await tab(page, "Jobs").click();
  await link(page, "Job 2").click();
  await expect(panel(page, "Job 2").getByRole("alert")).toContainText(/Garbage.* 0x55/);
  await link(page, "Job 3").click();
  await expect(page.getByRole("table", { name: "Descriptor 2" })).toContainText("COMPUTE");

  // The third job's second descriptor, whose byte 16 is its type of 4, shifted, and a flag.
  await link(page, "0x7fb0000140").click();
  await expect(selected(page)).toContainText("0x7fb0000140");
  await expect(rows(page).filter({ hasText: "0x7fb0000150" })).toContainText("09 00 00 00 02 00");
  await field(page, "Go to address").fill("7fa0000000");
  await page.keyboard.press("Enter");
  await expect(selected(page)).toContainText("made-up shader c");
  await page.getByRole("table", { name: "Inputs and outputs" }).getByRole("link").first().click();
  await expect(selected(page)).toContainText("?? ?? ??");
  await checkLooks(page, "recording-memory");

  await tab(page, "Jobs").click();
  await page.getByRole("link", { name: /^List its/ }).click();
  await rows(page).first().click();
  await expect(selected(page)).toContainText("JS_COMMAND_NEXT");
  await expect(cells(page, "Bit fields", "COMMAND").last()).toHaveText("START");
  await checkLooks(page, "recording-events");
});

test("logs are searched, linked to and compared", async ({ page }) => {
  await upload(page, "Choose files", "mmc-a.txt", "mmc-b.txt", "mmc-other.txt");
  const chooser = (name: string) => page.getByRole("checkbox", { name: `Choose ${name}` });
  await expect(chooser("mmc-other.txt")).toBeVisible();
  await chooser("mmc-a.txt").check();
  await chooser("mmc-b.txt").check();
  await button(page, "Compare").click();
  await expect(page.getByRole("status")).toHaveText("same");
  await expect(page.getByRole("note")).toContainText(/Ignored: .*polling loops/);
  await page.getByRole("checkbox", { name: "Exact" }).check();
  await expect(selected(page)).toContainText("SDDATA");

  await link(page, "Recordings").first().click();
  await chooser("mmc-a.txt").check();
  await chooser("mmc-other.txt").check();
  await button(page, "Compare").click();
  // The third request asks for sector 2,064, far below the first screenful.
  await expect(selected(page)).toContainText(/SDARG0x00000810.*SDARG0x40000810/);
  await expect(selected(page)).toBeInViewport();
  await expect(button(page, "Next difference")).toBeDisabled();
  await checkLooks(page, "recording-diff");
  await selected(page).getByRole("link").first().click();
  await expect(page.getByRole("heading", { name: "write(SDARG, 0x810)" })).toBeVisible();
  const eventUrl = page.url();

  await field(page, "Find").fill("write CMD=READ_MULTIPLE_BLOCK");
  await page.keyboard.press("Enter");
  await expect(page.getByText("4 matches")).toBeVisible();
  await expect(selected(page)).toContainText("0x00008052");

  const steps = () => page.evaluate(() => history.length);
  const before = await steps();
  await page.getByRole("grid").hover();
  await page.mouse.wheel(0, -10_000);
  await expect(page).toHaveURL(/row=0/);
  await page.getByRole("grid").press("End");
  await expect(selected(page)).toContainText("end CMD18");
  await expect(selected(page)).toBeInViewport();
  expect(await steps()).toBe(before);

  await page.goto(`${eventUrl}&q=sdhsts`);
  await expect(selected(page)).toContainText(/SDARG0x00000810not in the filter/);
  await button(page, "Select no event").click();
  await expect(rows(page)).toHaveText(Array(16).fill(/SDHSTS/));

  await page.goto(eventUrl);
  await page.getByTitle("Unfold polling loops").nth(1).click();
  await expect(selected(page)).toContainText("poll");
  const poll = Number(await selected(page).locator("td").first().innerText());
  await page.goto(eventUrl.replace(/\d+$/, String(poll - 1)));
  await expect(selected(page)).toContainText(new RegExp(`^${poll - 1}.*folded turn`));
  await expect(selected(page)).toBeInViewport();
});

test("a template's values lead to the events that they depend on", async ({ page }) => {
  await upload(page, "Choose files", "template.rec");
  await tab(page, "Template").click();
  await expect(cells(page, "Constraints", "sector").nth(1)).toHaveText("holds");
  await link(cells(page, "Results", "page"), "#2").click();
  const dependencies = page.getByRole("table", { name: "What the value depends on" });
  await expect(dependencies.getByRole("row")).toHaveText([
    /^page.*from #0$/,
    /^blocks0x8parameter$/,
  ]);
  await link(dependencies, "#0").click();
  await expect(selected(page)).toContainText("dma_alloc");
});

test("a damaged file is refused with its line or offset", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 422/);
  await page.goto("/recordings");
  const log = "500,R,0x00000000,60a00002\n510,W,0x00000030,00000001\n520,W,oops\n";
  await choose(button(page, "Choose files"), "gr_io_history", log);
  await expect(page.getByRole("alert")).toContainText(/not imported.*Line 3\b/);
  const whole = await readFile(join(folder, "template.rec"));
  await choose(button(page, "Choose files"), "<b>cut.rec", whole.subarray(0, 500));
  await expect(page.getByRole("alert")).toContainText(/<b>cut.rec was not imported.*\b500\b/);
  await checkLooks(page, "recordings");
});
