// SPDX-License-Identifier: Apache-2.0
import { truncate, writeFile } from "node:fs/promises";
import { button, cells, checkLooks, choose, download, field, link, panel } from "./harness/pages";
import { expect, test } from "./harness/test";
import { csv, figure, shows } from "./harness/traces";

test("an ambiguous file is corrected in its preview, imported and deleted", async ({ page }) => {
  const table = csv("tick,reading", 1001, (tick) => [10 * tick, 250]);
  const choice = (name: string) => page.getByRole("combobox", { name, exact: true });
  await page.goto("/traces");
  await link(page, "Import a file").first().click();
  await choose(button(page, "Choose a file"), "<b>mystery.csv", table);
  await expect(page.getByRole("alert")).toContainText("This blocks the import");
  await expect(button(page, "Import")).toBeDisabled();
  await expect(page.getByRole("table", { name: "Columns" })).toContainText("20250");

  await choice("Role of column 1").selectOption("Time");
  await choice("Time unit").selectOption("ms");
  await choice("Role of column 2").selectOption("Current");
  await choice("Unit of column 2").selectOption("mA");
  await field(page, "Rail of column 2").fill("modem");
  await field(page, "Voltage (V)").fill("4");
  await choose(
    button(page, "Choose a marks file"),
    "marks.csv",
    "name,start (s),end (s)\nsend,2,4\n",
  );
  await field(page, "Operations").fill("50");
  await expect(page.getByRole("status")).toHaveText("Ready: 1 rail (modem), 1 window");
  await checkLooks(page, "import");
  await button(page, "Import").click();

  // 250 mA at 4 V for 10 s.
  await shows(await figure(page, "Visible range", "modem", "Energy"), 10, "J");
  await shows(await figure(page, "Phases", "send", "Each operation"), 2 / 50, "J");
  await expect(page.getByRole("heading", { name: "<b>mystery.csv" })).toBeVisible();
  expect(String(await download(link(page, "Original")))).toBe(table);

  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page).toHaveURL("/traces");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(page.getByText("mystery.csv")).toHaveCount(0);
});

test("a dropped file with only a current has charge, and says why it has no energy", async ({
  page,
}) => {
  await page.goto("/traces/import");
  const dataTransfer = await page.evaluateHandle(
    (table) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([table], "sleep.csv"));
      return transfer;
    },
    csv("Timestamp(ms),Current(uA)", 4001, (ms) => [ms, 50]),
  );
  await panel(page, "The file").dispatchEvent("drop", { dataTransfer });
  await button(page, "Import").click();
  await expect(page.getByRole("note")).toContainText("current but no voltage");
  const only = page.getByRole("table", { name: "Visible range" }).getByRole("cell");
  await shows(only.nth(1), 200e-6, "C");
  await shows(only.nth(2), 50e-6, "A");
  await expect(page.getByRole("columnheader", { name: "Energy" })).toHaveCount(0);
  await checkLooks(page, "trace-current");
});

test("a bad line is named, and can be skipped", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 422/);
  const table = csv("time (s),cpu power (W)", 101, (n) => [n / 10, n === 3 ? "oops" : 2]);
  await page.goto("/traces/import");
  await choose(button(page, "Choose a file"), "torn.csv", table);
  await expect(page.getByRole("alert")).toContainText(/Line 5\b.*oops/);
  await expect(page.getByRole("alert")).not.toContainText("--");
  await field(page, "Voltage (V)").fill("plenty");
  await expect(field(page, "Voltage (V)")).toHaveAttribute("aria-invalid", "true");
  await field(page, "Voltage (V)").clear();
  await page.getByRole("checkbox", { name: "Skip bad lines" }).check();
  await button(page, "Import").click();
  await expect(cells(page, "Visible range", "cpu").nth(2)).toHaveText("2 W");
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText(/line 5\b/i);
});

test("a file past the limit is refused before any of it is sent", async ({ page }, testInfo) => {
  const { upload_bytes } = await (await page.request.get("/api/imports/limits")).json();
  // A file that is all hole takes no room.
  const path = testInfo.outputPath("huge.csv");
  await writeFile(path, "");
  await truncate(path, 2 * upload_bytes);
  const sent: string[] = [];
  page.on("request", (request) => request.method() === "POST" && sent.push(request.url()));
  await page.goto("/traces/import");
  await panel(page, "The file").locator("input").setInputFiles(path);
  await expect(page.getByRole("alert")).toContainText(
    "huge.csv is 16.0 GiB, and this lab takes at most 8.0 GiB",
  );
  expect(sent).toEqual([]);
  await checkLooks(page, "import-refused");
  await truncate(path);
});
