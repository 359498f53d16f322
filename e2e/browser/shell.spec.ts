// SPDX-License-Identifier: Apache-2.0
import { gzipSync } from "node:zlib";
import { checkLooks, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

test("the first load is under 300 kB of compressed script", async ({ page }) => {
  const scripts: Promise<Buffer>[] = [];
  page.on(
    "response",
    (response) => response.url().endsWith(".js") && scripts.push(response.body()),
  );
  await page.goto("/");
  await expect(panel(page, "virt-1")).toBeVisible();
  const sizes = (await Promise.all(scripts)).map((script) => gzipSync(script).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(300_000);
});

test("an address that names nothing says so", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  for (const path of ["/nowhere", "/runs/x", "/campaigns/new?template=none", "/runs/9999?tab=x"]) {
    await page.goto(path);
    await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  }
  await checkLooks(page, "not-found");
});

test("a chosen theme overrides the system's, and is remembered", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Theme" }).click();
  await page.getByRole("menuitem", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", "dark");
});

test("a lost link is shown, and the page goes on once it is back", async ({
  page,
  lab,
  launch,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_|WebSocket connection/);
  await page.goto("/campaigns");
  await expect(panel(page, "Ready-made campaigns")).toContainText("first-light");
  const banner = page.getByRole("alert").filter({ hasText: "link to the lab is lost" });
  await Promise.all([banner.waitFor(), lab.killApi()]);
  await expect(banner).toBeHidden(PATIENTLY);
  await launch({ name: "afterwards", experiment: "word-count", params: { text: "word" } });
  await expect(panel(page, "History")).toContainText("afterwards");
});

test("a page whose script cannot be fetched waits for the lab", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_/);
  await page.goto("/");
  await expect(panel(page, "virt-1")).toBeVisible();
  await page.route("**", (route) => route.abort());
  const asksAgain = () => page.waitForEvent("requestfailed", (it) => it.url().endsWith("/health"));
  await Promise.all([asksAgain(), link(page, "Systems").click()]);
  await asksAgain();
  await expect(link(page, "Overview")).toBeVisible();
  await page.unrouteAll();
  await expect(panel(page, "Power Sandbox")).toBeVisible();
});
