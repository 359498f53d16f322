// SPDX-License-Identifier: Apache-2.0
import type { Page } from "@playwright/test";
import { button, checkLooks, download, finalState, link, panel } from "./harness/pages";
import { expect, test } from "./harness/test";
import { figure, queried, shows, surfaceOf } from "./harness/traces";

type Run = { id: number; metrics: Record<string, { value: number }> };

/** The colour in the middle of a lane of intervals, at each pixel; null where it has none. */
function colorsAlong(page: Page, lane: string): Promise<(string | null)[]> {
  return page
    .getByRole("img", { name: `Intervals of ${lane}`, exact: true })
    .evaluate((canvas: HTMLCanvasElement) => {
      const line = canvas.getContext("2d")?.getImageData(0, 1, canvas.width, 1).data ?? [];
      return Array.from({ length: canvas.width }, (_, x) => {
        const [red = 0, green = 0, blue = 0] = line.slice(4 * x, 4 * x + 3);
        const grey = Math.max(red, green, blue) - Math.min(red, green, blue) < 30;
        return grey ? null : [red, green, blue].join();
      });
    });
}

const paintedShare = (colors: (string | null)[]) => colors.filter(Boolean).length / colors.length;

test("a run shows lanes and observed power, and runs are overlaid on what they saw", async ({
  page,
  launch,
}) => {
  const { campaign } = await launch({
    name: "turns",
    experiment: "turns",
    params: { slices: 199_990 },
    matrix: { rival: ["sleeper", "spinner"] },
    reboot: "needed",
  });
  await page.goto(`/campaigns/${campaign}`);
  expect(await finalState(page)).toBe("passed");
  const listed = await page.request.get(`/api/campaigns/${campaign}/runs`);
  const runs: Run[] = (await listed.json()).items;
  const [run, other] = runs as [Run, Run];
  const metric = ({ metrics }: Run, name: string) => metrics[name]?.value ?? Number.NaN;

  await test.step("the campaign opens on the overlay, and the explorer can swap its series", async () => {
    await expect(page.getByText("Observed power over time by rival")).toBeVisible();
    await link(page, "Open in explorer").click();
    const series = page.getByRole("combobox", { name: "Series" });
    await expect(series).toHaveValue("app");
    await checkLooks(page, "observed-explorer");
    await series.selectOption("");
    await expect(page.getByText("Power over time by rival", { exact: true })).toBeVisible();
  });

  await test.step("the lanes move with the trace, and a label has one colour", async () => {
    await page.goto(`/runs/${run.id}`);
    await panel(page, "Power trace").getByRole("button", { name: "work" }).dblclick();
    await surfaceOf(page).hover({ position: { x: 20, y: 10 } });
    // The phase is shown with a tenth of its length on either side.
    await expect
      .poll(async () => paintedShare(await colorsAlong(page, "shell")))
      .toBeLessThan(0.84);
    await expect
      .poll(async () => paintedShare(await colorsAlong(page, "shell")))
      .toBeGreaterThan(0.6);
    const [shell, own] = [await colorsAlong(page, "shell"), await colorsAlong(page, "app's turns")];
    const first = own.findIndex(Boolean);
    expect(first / own.length).toBeCloseTo(1 / 12, 2);
    expect(own.every((color, x) => color === null || color === shell[x])).toBe(true);
    expect(new Set(shell.filter(Boolean)).size).toBe(2);
    await surfaceOf(page).hover({ position: { x: first + 5, y: 10 } });
    await expect(panel(page, "Power trace").getByText(/^app, .* from .* s$/)).toHaveCount(2);
    await expect(panel(page, "Power trace").getByText(/^\d+ intervals: task/)).toHaveCount(2);
    await expect(page.getByRole("list", { name: "Labels of the intervals" })).toContainText("app");
    await expect(await figure(page, "Intervals", "core 1", "Count")).toHaveText("99,995");
  });

  await test.step("what was observed stands beside the system's power, outside its total", async () => {
    await expect(panel(page, "Power trace").getByText(/^app \(observed\) .*W$/)).toBeVisible();
    const seen = await figure(page, "Observed power", "cpu", "Energy");
    await shows(seen, metric(run, "app_j"), "J");
    await shows(
      await figure(page, "Selection", "Total", "Energy"),
      metric(run, "work_energy_j"),
      "J",
    );
    await checkLooks(page, "lanes");

    const from = queried(page, "select_from");
    await page.goto(`/runs/${run.id}?from=${from - 100_000}&to=${from + 500_000}`);
    await surfaceOf(page).hover({ position: { x: 600, y: 10 } });
    await expect(panel(page, "Power trace").getByText(/^task \d+, /)).toHaveCount(2);
    await button(page, "Lanes").click();
    await page.getByRole("checkbox", { name: "core 0", exact: true }).uncheck();
    await page.getByRole("checkbox", { name: "app (observed)" }).uncheck();
    await expect(page.getByRole("img", { name: /^Intervals of/ })).toHaveCount(3);
    await page.keyboard.press("Escape");
    await expect(page.getByText("app (observed)")).toHaveCount(0);
  });

  await test.step("a series has a page of its own, and is overlaid with another run's", async () => {
    await link(panel(page, "Observed power"), "app").click();
    await expect(panel(page, "app, as software observed it")).toBeVisible();
    await button(page, "Export").click();
    const table = await download(page.getByRole("button", { name: /^CSV/ }));
    expect(table.subarray(0, 200).toString()).toContain("cpu power (W)");

    await page.goto(`/campaigns/${campaign}`);
    for (const { id } of runs) await page.getByRole("checkbox", { name: `run ${id}` }).check();
    await button(page, "Overlay").click();
    await page.getByRole("combobox", { name: "Line up on" }).selectOption("work");
    await page.getByRole("combobox", { name: "Series" }).selectOption("Draw app, as observed");
    await expect(page.getByRole("img", { name: "Chart of Observed power" })).toBeVisible();
    const difference = page.getByRole("table", { name: "Phases" }).locator("td b").last();
    await expect(difference).toHaveAttribute("title", / J$/);
    const joules = Number.parseFloat((await difference.getAttribute("title")) ?? "");
    expect(joules).toBeCloseTo(metric(other, "app_j") - metric(run, "app_j"), 2);
    await checkLooks(page, "observed-overlay");
  });
});
