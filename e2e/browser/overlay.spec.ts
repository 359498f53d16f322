// SPDX-License-Identifier: Apache-2.0
import type { Page } from "@playwright/test";
import { button, checkLooks, field, finalState, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";
import { csv, drawnShare, importTrace, shows } from "./harness/traces";

type Listed = { samples: number | null; run: { campaign_id: number } };

/** 20 s at 1 W, with two bursts of 2 s: one at `start`, and one 5 s later. */
function bursts(page: Page, name: string, start: number, watts: [number, number]) {
  const table = csv("time (s),power (W)", 2001, (step) => {
    const since = step - 100 * start;
    const burst = [0, 500].findIndex((at) => since >= at && since <= at + 200);
    return [step / 100, watts[burst] ?? 1];
  });
  const marks = csv("name,start (s),end (s)", 2, (n) => [
    "burst",
    start + 5 * n,
    start + 5 * n + 2,
  ]);
  return importTrace(page, name, table, marks);
}

test("an overlay lines traces up on a marker, and gives their difference", async ({ page }) => {
  const before = await bursts(page, "before.csv", 2, [4, 4]);
  const after = await bursts(page, "after.csv", 9, [3, 5.5]);
  const row = (table: string, name: string) =>
    page.getByRole("table", { name: table }).getByRole("row", { name });
  const difference = (table: string, name: string) => row(table, name).locator("td b").last();

  await page.goto(`/traces/${before}`);
  await link(page, "Overlay with…").click();
  await expect(button(page, "Overlay")).toBeDisabled();
  await page.getByRole("checkbox", { name: "Overlay after.csv" }).check();
  await checkLooks(page, "traces");
  await button(page, "Overlay").click();
  await shows(difference("Phases", "after.csv"), 2 * (3 + 5.5) - 2 * (4 + 4), "J");
  await expect(row("Phases", "after.csv")).toContainText("+6.250%");

  await page.getByRole("combobox", { name: "Line up on" }).selectOption("burst");
  await expect(panel(page, "Visible range")).toContainText(
    /13(\.00)? s of it that every trace covers/,
  );
  await expect.poll(() => drawnShare(page, "Total")).toBeGreaterThan(0.99);
  await panel(page, "Traces").getByRole("button", { name: "burst" }).first().click();
  await shows(difference("Selection", "after.csv"), -2, "J");
  await checkLooks(page, "overlay");

  await field(page, "Occurrence").fill("2");
  await shows(difference("Selection", "after.csv"), 3, "J");
  await button(page, `Make trace ${after} the baseline`).click();
  await page.reload();
  await shows(difference("Selection", "before.csv"), -3, "J");

  // Time that one trace lacks must not pass for energy that it saved.
  await field(page, "To, in seconds").fill("10");
  await page.keyboard.press("Enter");
  await expect(row("Selection", "before.csv")).toContainText(
    `Trace ${after}: It has no readings for 4 s`,
  );
});

test("an overlay that cannot be made says why, and offers a way on", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 422/);
  const ids = [await bursts(page, "a.csv", 1, [2, 2]), await bursts(page, "b.csv", 1, [2, 2])];
  await page.goto(`/traces/overlay?traces=[${ids}]&marker=brust`);
  await expect(page.getByRole("alert")).toContainText("no marker named 'brust'");
  await button(page, "Line them up on their starts").click();
  await button(page, `Take trace ${ids[0]} out`).click();
  await expect(page.getByText("An overlay takes from 2 to 8 traces")).toBeVisible();
});

test("runs are overlaid from their campaign's list", async ({ page, launch }) => {
  const params = { commands: ["sleep 500"] };
  const { campaign, run } = await launch({ name: "pair", experiment: "shell", params, repeats: 2 });
  const sampled = async () => {
    const { items } = await (await page.request.get("/api/traces?imported=false")).json();
    return items.filter((trace: Listed) => trace.run.campaign_id === campaign && trace.samples)
      .length;
  };
  await expect.poll(sampled, PATIENTLY).toBe(2);
  await page.request.post(`/api/campaigns/${campaign}/cancel`);
  await page.goto(`/campaigns/${campaign}`);
  expect(await finalState(page)).toBe("cancelled");
  for (const id of [run + 1, run]) await page.getByRole("checkbox", { name: `run ${id}` }).check();
  await button(page, "Overlay").click();
  await expect(page.getByRole("table", { name: "Visible range" }).getByRole("row")).toContainText([
    "Energy difference",
    new RegExp(`Run ${run + 1} on virt-.*modelled.*the baseline`),
    new RegExp(`Run ${run} on virt-.*modelled`),
  ]);
});
