// SPDX-License-Identifier: Apache-2.0
import { button, checkLooks, finalState, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

const counting = (text: string) => ({
  name: "counting",
  experiment: "word-count",
  params: { text },
});

test("text that looks like markup stays text", async ({ page, launch }) => {
  const markup = `<img src="/api/health" alt="markup"><b>bold</b> &amp; {{1+1}}`;
  const { run } = await launch({ ...counting(markup), name: markup, description: markup });
  const staysText = async (times: number) => {
    await expect(page.getByText(markup)).toHaveCount(times);
    await expect(page.getByRole("img", { name: "markup" })).toHaveCount(0);
  };
  await page.goto(`/runs/${run}`);
  expect(await finalState(page)).toBe("passed");
  await staysText(2);
  await page.getByRole("tab", { name: "What ran where" }).click();
  await expect(panel(page, "Parameters")).toContainText(markup);
  await link(page, markup).click();
  await expect(page).toHaveTitle(`${markup} · Boardyard`);
  await staysText(2);
  await page.goto("/campaigns");
  await staysText(1);
  await checkLooks(page, "campaigns");
});

test("a long log is read to its end, and drawn a screenful at a time", async ({ page, launch }) => {
  const lines = Array.from({ length: 20_000 }, (_, index) => `line ${index}.`);
  const { run } = await launch(counting(lines.join("\n")));
  await page.goto(`/runs/${run}?tab=log`);
  const log = page.getByRole("log");
  await expect(log).toContainText("line 19999.", PATIENTLY);
  await expect(panel(page, "Log")).toContainText(/20,00\d lines/);
  expect(await log.getByText(/^line/).count()).toBeLessThan(100);
  await log.press("Home");
  await expect(log).toContainText("line 0.");
  await button(page, "Follow the end").click();
  await expect(log).toContainText("line 19999.");
});

test("every attempt is kept, at its own URL", async ({ page, launch }) => {
  const { run } = await launch({ ...counting(""), retries: 1 });
  await page.goto(`/runs/${run}?tab=setup`);
  expect(await finalState(page)).toBe("error");
  await expect(panel(page, "Attempt")).toContainText("2 of 2");
  await page.getByRole("combobox", { name: "Attempt" }).selectOption("1");
  await page.reload();
  await expect(panel(page, "Attempt")).toContainText("1 of 2");
  await expect(page.getByRole("alert")).toContainText("There is nothing to count.");
});

test("runs are paged, filtered and cancelled", async ({ page, launch }) => {
  const sleeping = { name: "sleeping", experiment: "shell", params: { commands: ["sleep 500"] } };
  const { campaign, run } = await launch({ ...sleeping, board: { name: "virt-1" }, repeats: 30 });
  const cancel = async (name: string) => {
    await button(page, name).click();
    await button(page.getByRole("dialog"), name).click();
  };
  const listed = page.getByRole("table", { name: "Runs" }).getByRole("link");

  await page.goto(`/campaigns/${campaign}`);
  await expect(listed).toHaveCount(25);
  await button(page, "2").click();
  await expect(listed).toHaveCount(5);
  await listed.last().click();
  await expect(page).toHaveTitle(/^Run /);
  await expect(page.getByText("It waits its turn for virt-1.")).toBeVisible();
  await cancel("Cancel run");
  expect(await finalState(page)).toBe("cancelled");

  await link(page, "sleeping").click();
  await page.getByRole("combobox", { name: "Filter by state" }).selectOption("running");
  await expect(listed).toHaveText([`Run ${run}`], PATIENTLY);
  await cancel("Cancel campaign");
  expect(await finalState(page)).toBe("cancelled");
  await button(page, "Show all runs").click();
  await expect(panel(page, "Runs")).toContainText("30 cancelled");
});
