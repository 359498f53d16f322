// SPDX-License-Identifier: Apache-2.0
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
import { amount, drawnShare, figure, queried, samplesIn, surfaceOf } from "./harness/traces";

test.use({ signedIn: false });

const PHASES = ["idle", "one_core", "two_core"];

async function changes(read: () => Promise<unknown>) {
  const before = await read();
  await expect.poll(read, PATIENTLY).not.toEqual(before);
}

test("a newcomer runs the ready-made campaign and reads its energy", async ({ page, lab }) => {
  test.setTimeout(600_000);
  const trace = surfaceOf(page);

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

    const live = panel(page, "Power trace").getByText("live", { exact: true });
    await trace.press("+");
    await trace.press("ArrowLeft");
    await expect(live).toBeHidden();
    await expect(page).toHaveURL(/from=\d+/);
    await button(page, "Follow live").click();
    await expect(live).toBeVisible();
    await expect(page).toHaveURL(/last=\d+/);

    await link(page, "Overview").click();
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
    await expect(await figure(page, "Phases", "two_core", "Energy")).toHaveText(/J$/);
    await expect(panel(page, "Power trace")).toContainText(/clocks aligned by .* to ±\d/);
    await expect.poll(() => drawnShare(page, "Total")).toBeGreaterThan(0.9);
    await checkLooks(page, "run");
  });

  await test.step("they zoom down to single samples", async () => {
    for (let presses = 0; presses < 26; presses++) await trace.press("+");
    await expect.poll(() => samplesIn(page, "Visible range")).toBe(4);
    await expect.poll(() => drawnShare(page, "Total")).toBeGreaterThan(0.9);
    await trace.hover();
    await expect(panel(page, "Power trace").getByText(/^Total[\d.]+ m?W$/)).toBeVisible();
    await button(page, "See it all").click();
  });

  await test.step("a phase's range has the phase's energy, and is a URL", async () => {
    const energy = await (await figure(page, "Phases", "one_core", "Energy")).innerText();
    await button(page, "Go to one_core").click();
    await expect(page).toHaveURL(/select_from=\d+/);
    await page.reload();
    await expect(await figure(page, "Selection", "Total", "Energy")).toHaveText(energy);
    await button(page, "Clear").click();
  });

  await test.step("a log line leads to its moment in the trace", async () => {
    await page.getByRole("tab", { name: "Log" }).click();
    const line = page.getByRole("log").getByText("$ boardyard phase idle sleep 2");
    const seconds = Number.parseFloat(await line.locator("..").innerText());
    await line.click();
    await expect(trace.getByText("Log line")).toBeInViewport();
    await expect(line).toBeVisible();
    const middle = (queried(page, "from") + queried(page, "to")) / 2e9;
    expect(middle).toBeCloseTo(seconds, 2);
    // The phase that this line starts is now in view, and the last one is not.
    await expect(button(panel(page, "Power trace"), "idle")).toBeVisible();
    await expect(button(panel(page, "Power trace"), "two_core")).toHaveCount(0);
  });

  await test.step("each phase's energy is what the downloaded results say", async () => {
    await button(page, "Download results").click();
    const csv = await download(page.getByRole("menuitem", { name: "runs.csv" }));
    const rows = String(csv)
      .split("\r\n")
      .map((row) => row.split(",").slice(-5, -1));
    for (const phase of PHASES) {
      const [, joules, ...labels] = rows.find(([name]) => name === `${phase}_energy_j`) ?? [];
      const shown = amount(await (await figure(page, "Phases", phase, "Energy")).innerText(), "J");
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
    await page.getByRole("checkbox", { name: "of single rails" }).check();
    await expect(panel(page, "Metrics")).toContainText(/\d+ rows|_j@cpu/);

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
