// SPDX-License-Identifier: Apache-2.0
import { button, checkLooks, choose, download, field, link, panel } from "./harness/pages";
import { explorerAt, finished, latexRow, pivotRow, showAs, unzip } from "./harness/results";
import { expect, test } from "./harness/test";

const NAME = "Paper_1 & <i>50%</i>";

test("a report stays frozen, is flagged and refreshed, and travels as a bundle", async ({
  page,
  launch,
  expectedErrors,
}) => {
  // Accuracy is 42, plus the method's length, plus the repeat.
  const spec = {
    name: "reported",
    experiment: "yardstick",
    matrix: { method: ["a", "bb"] },
    repeats: 3,
  };
  const { campaign, run } = await launch(spec);
  await finished(page, campaign);
  const dialog = page.getByRole("dialog");
  const state = page.getByRole("status");
  const table = panel(page, "Main result");

  await test.step("a table and a figure are frozen into it", async () => {
    const explorer = explorerAt({ campaigns: [campaign], title: "Main result" });
    await page.goto(explorer);
    await button(page, "Add to report").click();
    await dialog.getByRole("combobox", { name: "Report" }).selectOption("A new report");
    await field(dialog, "Report's name").fill(NAME);
    await checkLooks(page, "add-to-report");
    await button(dialog, "Freeze and add").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(NAME);
    await expect(pivotRow(table, "a")).toContainText("45.0 ±2.5 · n=3");

    await page.goto(explorerAt({ campaigns: [campaign] }));
    await showAs(page, "Bar");
    await button(page, "Add to report").click();
    await field(dialog, "Item's name").fill("bars");
    await button(dialog, "Freeze and add").click();
    await expect(page.getByRole("region")).toHaveCount(2);
    await expect(state).toHaveText("up to date");
  });

  await test.step("an exclusion flags it, and changes it only on request", async () => {
    await pivotRow(table, "a").click();
    await button(dialog, `Exclude run ${run}`).click();
    await field(page, "Reason").fill("Cold cache");
    await page.keyboard.press("Enter");
    await expect(dialog.first()).toContainText("Excluded since by admin: Cold cache");
    await button(dialog, "Close").click();
    await expect(state).toHaveText("newer data");
    await expect(table.getByRole("alert")).toContainText("1 run has been excluded or taken back");
    await expect(pivotRow(table, "a")).toContainText("45.0 ±2.5 · n=3");
    await checkLooks(page, "report");
    await button(table, "Refresh").click();
    await expect(pivotRow(table, "a")).toContainText(/^45\.5 .* n=2\s+1 excluded/);
    await expect(table.getByRole("alert")).toHaveCount(0);
  });

  await test.step("it moves on to a newer campaign", async () => {
    const newer = await launch({ ...spec, params: { deadline_ms: 600 } });
    await finished(page, newer.campaign);
    await link(page.getByRole("navigation", { name: "Sections" }), "Reports").click();
    await expect(page.getByRole("row", { name: NAME })).toContainText("newer data");
    await checkLooks(page, "reports");
    await page.goBack();
    await expect(table.getByRole("alert")).toContainText(
      `run again, as reported #${newer.campaign}`,
    );
    await button(table, "Move to the newer").click();
    await expect(pivotRow(table, "a")).toContainText("55.0 ±2.5 · n=3");
  });

  await test.step("items are edited, renamed and removed", async () => {
    await link(table, "Edit").click();
    await page.getByRole("combobox", { name: "Confidence" }).selectOption("90%");
    await expect(pivotRow(page, "a")).toContainText("±1.7");
    await checkLooks(page, "edit-item");
    await button(page, "Save to the report").click();
    await button(table, "Rename").click();
    await field(dialog, "Item's name").fill("headline");
    await button(dialog, "Rename").click();
    await expect(table).toContainText("headline");
    await button(page, "Remove").last().click();
    await button(dialog, "Remove").click();
    await expect(page.getByRole("region")).toHaveCount(1);
  });

  await button(page, "Download the bundle").click();
  await dialog.getByRole("radio", { name: "IEEE" }).check();
  await dialog.getByRole("checkbox", { name: "Anonymous" }).check();
  const bundle = await download(button(dialog, "Download"));
  const files = unzip(bundle);
  expect(latexRow(files["tables/headline.tex"] ?? "", "a")).toEqual(["55.0", "1.7"]);
  expect(files["provenance.json"]).not.toContain("admin");

  await test.step("an imported bundle gives the same numbers, and no links to our runs", async () => {
    expectedErrors.push(/status of 422/);
    await page.goto("/reports");
    await button(page, "Import a bundle").click();
    await choose(button(dialog, "Choose a bundle"), "notes.zip", "no zip at all");
    await button(dialog, "Import").click();
    await expect(dialog.getByRole("alert")).toContainText("Nothing was imported");
    await choose(button(dialog, "Change the bundle"), "paper.zip", bundle);
    await field(dialog, "Name").fill("Theirs");
    await button(dialog, "Import").click();
    await expect(state).toHaveText("imported");
    await expect(pivotRow(table, "a")).toContainText("55.0 ±1.7 · n=3");
    await pivotRow(table, "a").click();
    await expect(dialog.getByRole("row")).toHaveCount(4);
    await expect(dialog.getByRole("link").or(dialog.getByText("Exclude"))).toHaveCount(0);
    for (const position of [0, 2]) await dialog.getByRole("checkbox").nth(position).check();
    await button(dialog, "Compare").click();
    await expect(panel(page, "Metrics")).toContainText(/accuracy54 %.*56 %.*\+2 %/);
    await expect(page.getByRole("table").getByRole("link")).toHaveCount(0);
    await page.goBack();
    await button(dialog, "Close").click();
    // The lab may announce the change before the page has left.
    expectedErrors.push(/status of 404/);
    await button(page, "Delete").click();
    await button(dialog, "Delete").click();
    await expect(page.getByRole("table", { name: "Reports" })).not.toContainText("Theirs");
  });
});
