// SPDX-License-Identifier: Apache-2.0
import type { Page } from "@playwright/test";
import { button, checkLooks, field, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

const screenOf = (page: Page) => panel(page, "Console").locator(".xterm-rows");

async function typeLine(page: Page, line: string) {
  await panel(page, "Console").locator(".xterm-screen").click();
  await page.keyboard.type(`${line}\n`);
}

test("a person leases a board, flashes it and types, while another window watches", async ({
  page,
}) => {
  await page.goto("/");
  await link(page, "virt-2").click();
  await expect(panel(page, "Console")).toContainText("Read-only. Take a lease", PATIENTLY);
  await checkLooks(page, "board-idle");
  await button(page, "Take a lease").click();
  const lease = panel(page, "Your lease");
  await lease.getByRole("combobox", { name: "Image" }).selectOption("stock");
  await button(page, "Flash and boot").click();
  await expect(panel(page, "Console")).toContainText("Read-only. The board is being flashed");
  await expect(lease).toContainText("Flash and boot stock: done", PATIENTLY);
  await expect(panel(page, "Console")).toContainText("You can type");
  await typeLine(page, "echo '<b>'$((6 * 7))'</b>'");
  await expect(screenOf(page)).toContainText(/<b>42<\/b>root@stock:~#/);
  await expect(panel(page, "Now")).toContainText(/[1-9][\d.]* m?W\s*Power modelled/, PATIENTLY);
  await checkLooks(page, "board-leased");

  const second = await page.context().newPage();
  await second.goto(page.url());
  await expect(screenOf(second)).toContainText("<b>42</b>");
  await button(second, "Type here").click();
  await expect(panel(page, "Console")).toContainText("typing in another window");
  await expect(panel(second, "Console")).toContainText("You can type");
  await typeLine(second, "uname -m");
  await second.close();
  await expect(screenOf(page)).toContainText("aarch64");

  await button(page, "Give back").click();
  await expect(panel(page, "Console")).toContainText("Read-only");
  await expect(page.getByRole("status")).toHaveText("idle", PATIENTLY);
});

test("a board in maintenance is checked, and comes back", async ({ page }) => {
  await page.goto("/boards/virt-2?hours=1");
  await button(page, "Maintenance").click();
  await field(page, "Reason").fill("A new <SD> card");
  await button(page, "Begin maintenance").click();
  await expect(page.getByRole("alert")).toContainText("A new <SD> card");
  await button(page, "Check now").click();
  const checks = panel(page, "Health checks");
  await expect(checks).toContainText("passed", PATIENTLY);
  await checks.getByRole("button", { expanded: false }).first().click();
  await expect(checks).toContainText("the image came up");
  await expect(screenOf(page)).toContainText("root@stock");
  await page.reload();
  await expect(panel(page, "History")).toContainText("of the time recorded", PATIENTLY);
  await checks.getByRole("button", { expanded: false }).first().click();
  await checkLooks(page, "board-maintenance");
  await button(page, "End maintenance").click();
  await expect(page.getByRole("status")).toHaveText("idle", PATIENTLY);
});
