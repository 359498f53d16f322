// SPDX-License-Identifier: Apache-2.0
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { button, cells, checkLooks, finalState, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

/** With a comment that no cache has seen. */
const edit = (source: string, text: string) => writeFile(source, `${text}\n// ${randomUUID()}\n`);

test("a build shows the compiler's error, and then gives an image with its sources", async ({
  page,
  lab,
}) => {
  await edit(lab.quickSource, "int main(void) { return missing; }");
  await page.goto("/images");
  await expect(cells(page, "Recipes", "quick")).toContainText(["Not built yet"]);
  await button(page, "Build quick").click();
  expect(await finalState(page)).toBe("failed");
  await expect(page.getByRole("alert")).toContainText("error: 'missing' undeclared");
  await checkLooks(page, "build-failed");

  await edit(lab.quickSource, "int main(void) { return 0; }");
  await button(page, "Build again").click();
  await link(page, "See the image").click(PATIENTLY);
  await expect(panel(page, "Sources")).toContainText(/firmware\/quick\s*sha256:/);
  await checkLooks(page, "built-image");
  await page.goto("/images");
  await expect(cells(page, "Recipes", "quick")).toContainText(["Up to date", "passed"]);
  await checkLooks(page, "recipes");
  await link(page, "All builds").click();
  await expect(page.getByRole("row")).toContainText(["State", "passed", "failed"]);
  await checkLooks(page, "builds");
});

test("a campaign says that it builds first, and ends when the build is cancelled", async ({
  page,
  lab,
  launch,
}) => {
  const pipe = `${lab.quickSource}-never-written`.replace("/firmware/quick", "");
  execFileSync("mkfifo", [pipe]);
  await edit(lab.quickSource, `#include "${pipe}"`);
  const spec = { name: "on-quick", experiment: "shell", image: "quick" };
  const { campaign } = await launch({ ...spec, params: { commands: ["true"] } });
  await page.goto(`/campaigns/${campaign}`);
  const notice = page.getByRole("note").filter({ hasText: "It builds the image quick first" });
  await expect(notice).toBeVisible();
  await checkLooks(page, "campaign-building");

  await notice.getByRole("link").click();
  await expect(panel(page, "Log")).toContainText(/gcc .*main\.c/, PATIENTLY);
  await expect(page.getByRole("status")).toHaveText("running");
  await checkLooks(page, "build-running");
  await button(page, "Cancel build").click();
  await button(page.getByRole("dialog"), "Cancel build").click();
  expect(await finalState(page)).toBe("cancelled");

  await page.goBack();
  await expect(page.getByText("The image quick was not built", { exact: true })).toBeVisible();
});
