// SPDX-License-Identifier: Apache-2.0
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { button, checkLooks, field, finalState, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

test("a campaign is scheduled, and a missing figure is flagged and sent", async ({
  page,
  launch,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 422/, /status of 404/);
  const heard: unknown[] = [];
  const hook = createServer(async (request, response) => {
    heard.push(await json(request));
    response.end();
  })
    .listen(0, "127.0.0.1")
    .unref();
  await once(hook, "listening");

  await page.goto("/schedules");
  await field(page, "Webhook URL").fill(`http://127.0.0.1:${(hook.address() as AddressInfo).port}`);
  await button(page, "Save").click();
  await button(page, "Send a test").click();
  await expect(panel(page, "Webhook")).toContainText("testdelivered");

  const spec = { name: "nightly <b>", experiment: "word-count", params: { text: "a bb ccc" } };
  const { campaign } = await launch(spec);
  await page.goto(`/campaigns/${campaign}`);
  expect(await finalState(page)).toBe("passed");
  await button(page, "Schedule").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Cron line").fill("30 25 1 1 *");
  await expect(dialog).toContainText("Bad hour.");
  await dialog.getByLabel("Time zone").first().fill("Asia/Tokyo");
  await field(dialog, "Cron line").fill("30 2 1 1 *");
  await expect(dialog.getByRole("listitem")).toHaveText(Array(5).fill(/Jan 1.* 02:30 UTC\+09:00/));
  await button(dialog, "Add to Watched figures").click();
  await dialog.getByLabel("Figure", { exact: true }).fill("count");
  await checkLooks(page, "schedule-form");
  await button(dialog, "Save schedule").click();

  await button(page, "Fire now").click();
  await expect(panel(page, "Firings")).toContainText("passed", PATIENTLY);
  await button(page, "Edit").click();
  await button(dialog, "Add to Watched figures").click();
  await dialog.getByLabel("Figure", { exact: true }).last().fill("speed");
  await button(dialog, "Save schedule").click();
  await button(page, "Fire now").click();
  await expect(panel(page, "Firings")).toContainText("speed is missing.", PATIENTLY);
  await expect(panel(page, "Watched figures")).toContainText(/measured.*3 words3 words0\.0%/);
  await expect(page.getByRole("status")).toHaveText("1 flag");
  await checkLooks(page, "schedule");
  await expect.poll(() => heard).toMatchObject([{ event: "test" }, { schedule: spec.name }]);

  await link(page, "Flagged Schedules").click();
  await expect(panel(page, "Webhook")).toContainText("nightly <b> regresseddelivered");
  await checkLooks(page, "schedules");
  await button(page, "Remove").click();
  await button(dialog, "Remove").click();

  await page.getByRole("link", { name: spec.name }).click();
  await button(page, "Accept level").click();
  await button(dialog, "Accept level").click();
  await button(page, "Pause").click();
  await expect(page.getByRole("status")).toHaveText("paused");
  await button(page, "Delete").click();
  await button(dialog, "Delete").click();
  await expect(page.getByText("Nothing is scheduled.")).toBeVisible();
});
