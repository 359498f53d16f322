// SPDX-License-Identifier: Apache-2.0
import { button, checkLooks, field, finalState, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

test("a sweep is tried on one cell, estimated, run and then grown", async ({ page }) => {
  await page.goto("/campaigns/new");
  await page.getByRole("combobox", { name: "Experiment" }).selectOption("word-count");
  await field(page, "Name").fill("growing");
  await field(page, "Text").fill("a bb ccc dddd");
  await button(page, "Add to Matrix").click();
  await page.getByLabel("Matrix 1 parameter").fill("lengths.shortest");
  await field(page, "Matrix 1 value").fill("1, 2, 3");
  await button(page, "Add to Exclusions").click();
  await button(page, "Add to Exclusions 1").click();
  await page.getByLabel("Exclusions 1 1 parameter").fill("lengths.shortest");
  await field(page, "Exclusions 1 1 value").fill("2");
  await page.getByRole("checkbox", { name: "Hold compared runs" }).check();
  await checkLooks(page, "form-sweep");

  await button(page, "Run").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("2 runs in 2 cells");
  await expect(dialog).toContainText("Try one cell for an estimate");
  await button(dialog, "Try one cell").click();
  await expect(dialog).toContainText(/Estimated from 1 run/, PATIENTLY);
  await checkLooks(page, "forecast");
  await button(dialog, "Run all").click();
  expect(await finalState(page)).toBe("passed");

  await button(page, "Add cells").click();
  await button(dialog, "Remove Exclusions 1").click();
  await checkLooks(page, "add-cells");
  await button(dialog, "Run what is new").click();
  await expect(panel(page, "Runs")).toContainText("3 passed", PATIENTLY);
  await expect(panel(page, "Summary")).toContainText("count[lengths.shortest=2]3 words", PATIENTLY);
});

test("a campaign is paused and resumed, and what failed runs again", async ({ page, launch }) => {
  const spec = { name: "steered", experiment: "word-count", params: { text: "" }, retries: 0 };
  const { campaign, run } = await launch({ ...spec, repeats: 500 });
  await page.goto(`/campaigns/${campaign}?page=20`);
  await button(page, "Pause").click();
  await expect(page.getByRole("status")).toHaveText("paused");
  await expect(panel(page, "Runs").getByText("The campaign is paused.")).toHaveCount(25);
  await checkLooks(page, "campaign-paused");
  await button(page, "Resume").click();
  await expect(panel(page, "Runs")).toContainText("error", PATIENTLY);
  await button(page, "Cancel campaign").click();
  await button(page.getByRole("dialog"), "Cancel campaign").click();
  expect(await finalState(page)).toBe("cancelled");

  await button(page, "Rerun failed").click();
  await expect(page.getByRole("status")).not.toHaveText("cancelled");
  expect(await finalState(page)).toBe("failed");
  await page.goto(`/runs/${run}`);
  await expect(page.getByRole("combobox", { name: "Attempt" })).toContainText("2 of 2: error");
});
