// SPDX-License-Identifier: Apache-2.0
import { readFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page, test } from "@playwright/test";

/** For whatever waits on a board or a worker, on a machine that may be busy. */
export const PATIENTLY = { timeout: 180_000 };

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });

export const link = (within: Page | Locator, name: string) =>
  within.getByRole("link", { name, exact: true });

export const field = (within: Page | Locator, name: string) =>
  within.getByRole("textbox", { name, exact: true });

export const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** The state beside the page's title, once it is one that never changes again. */
export async function finalState(page: Page): Promise<string> {
  const state = page.getByRole("status");
  await expect(state).toHaveText(/passed|failed|invalid|error|cancelled/, PATIENTLY);
  return state.innerText();
}

/** The cells of the row that begins with this name. */
export function cells(page: Page, table: string, name: string): Locator {
  return page
    .getByRole("table", { name: table, exact: true })
    .getByRole("row")
    .filter({ has: page.getByRole("cell", { name, exact: true }) })
    .getByRole("cell");
}

export async function choose(opener: Locator, name: string, content: string | Buffer) {
  const [chooser] = await Promise.all([opener.page().waitForEvent("filechooser"), opener.click()]);
  await chooser.setFiles({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  });
}

export async function download(opener: Locator): Promise<Buffer> {
  const [file] = await Promise.all([opener.page().waitForEvent("download"), opener.click()]);
  return readFile(await file.path());
}

/** Runs axe in both themes. With BOARDYARD_SCREENSHOTS set to a folder, it also saves pictures. */
export async function checkLooks(page: Page, name: string) {
  await expect(page.getByRole("progressbar", { name: "Loading" })).toHaveCount(0);
  for (const colorScheme of ["dark", "light"] as const) {
    await test.step(`${name} is accessible in the ${colorScheme} theme`, async () => {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
      // Contrast means nothing halfway through a transition.
      await page.waitForFunction(() => document.getAnimations().length === 0);
      const { violations } = await new AxeBuilder({ page })
        .options({ resultTypes: ["violations"] })
        .setLegacyMode()
        .analyze();
      const serious = violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ nodes }) => nodes.map((node) => `${node.html}: ${node.failureSummary}`));
      expect.soft(serious).toEqual([]);
      const folder = process.env.BOARDYARD_SCREENSHOTS;
      if (folder)
        await page.screenshot({ path: `${folder}/${name}-${colorScheme}.png`, fullPage: true });
    });
  }
}
