// SPDX-License-Identifier: Apache-2.0
import { button, cells, checkLooks, field, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

test("clean-up takes what its preview shows, spares pins, and pages say what went", async ({
  page,
  launch,
  expectedErrors,
}) => {
  const post = async (path: string, data: object | string) =>
    (await page.request.post(`/api/${path}`, { data })).json();
  const importTable = async (name: string, watts: number) => {
    const { sha256 } = await post("blobs", `time (s),power (W)\n0,${watts}\n1,2\n2,3\n`);
    return (await post("imports", { blob: sha256, name })).id as number;
  };
  const { campaign, run } = await launch({
    name: "spent",
    experiment: "shell",
    params: { commands: ["true"] },
  });
  const [precious, stale] = [
    await importTable("precious.csv", 5),
    await importTable("stale.csv", 6),
  ];
  await page.goto(`/traces/${precious}`);
  await button(page, "Pin").click();
  await expect(button(page, "Unpin")).toBeVisible();
  await checkLooks(page, "trace-pinned");
  await link(page, "Images").click();
  await link(page, "stock").click();
  await button(page, "Pin").click();
  await expect(button(page, "Unpin")).toBeVisible();
  await page.goto(`/campaigns/${campaign}`);
  await expect(page.getByRole("status")).toHaveText("passed", PATIENTLY);
  await button(page, "Pin").click();
  await expect(button(page, "Unpin")).toBeVisible();

  await button(page, "Account: admin").click();
  await page.getByRole("menuitem", { name: "Storage" }).click();
  await button(cells(page, "Pinned", "spent"), "Unpin").click();
  await expect(cells(page, "Pinned", "spent")).toHaveCount(0);
  await field(page, "Older than, in days").fill("90");
  await button(page, "Preview").click();
  await button(page, "Set as policy").click();
  await button(page.getByRole("dialog"), "Set as policy").click();
  await expect(panel(page, "Standing policy")).toContainText("90 days");

  await field(page, "Older than, in days").fill("0");
  await button(page, "Preview").click();
  await expect(page.getByRole("table", { name: "What would go" })).toContainText("campaign's logs");
  await expect(panel(page, "Clean up")).toContainText(/It keeps .*pinned/);
  await checkLooks(page, "storage");
  await button(page, "Remove these").click();
  await button(page.getByRole("dialog"), "Remove these").click();
  await expect(panel(page, "Clean up")).toContainText("came back");
  await button(page, "End policy").click();
  await button(page.getByRole("dialog"), "End policy").click();
  await expect(panel(page, "Standing policy")).toContainText("There is none");

  await page.goto(`/campaigns/${campaign}`);
  await expect(page.getByRole("note")).toContainText(/Clean-up removed \d files of its runs/);
  await checkLooks(page, "campaign-cleaned");
  await link(page, `Run ${run}`).click();
  await expect(page.getByRole("note")).toContainText(/Clean-up removed .*log.jsonl/);
  await checkLooks(page, "run-cleaned");
  expectedErrors.push(/status of 404/);
  await page.goto(`/traces/${stale}`);
  await expect(page.getByText("Clean-up removed stale.csv")).toBeVisible();
  await page.goto(`/traces/${precious}`);
  await button(page, "Unpin").click();
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page).toHaveURL(/traces$/);
});
