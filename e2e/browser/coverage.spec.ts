// SPDX-License-Identifier: Apache-2.0
import { writeFile } from "node:fs/promises";
import { button, checkLooks, field, finalState, link, PATIENTLY, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

test("a record campaign's coverage grows, is built in, and a failed replay leads to its event", async ({
  page,
  lab,
}) => {
  const gate = `${lab.quickSource}-gate`.replace("/firmware/quick", "");
  await page.goto("/campaigns/new");
  await page.getByRole("combobox", { name: "Experiment" }).selectOption("stencil");
  await field(page, "Name").fill("stencils");
  await field(page, "Gate").fill(gate);
  await button(page, "Add to Matrix").click();
  await page.getByLabel("Matrix 1 parameter").fill("blocks");
  await field(page, "Matrix 1 value").fill("1, 8");
  await button(page, "Run").click();
  await button(page.getByRole("dialog"), "Run all").click();
  expect(await finalState(page)).toBe("passed");

  const grid = page.getByRole("table", { name: "Coverage of medium sd" });
  const row = (name: string) =>
    grid
      .getByRole("row")
      .filter({ has: page.getByRole("rowheader", { name, exact: true }) })
      .getByRole("cell");
  await expect(grid.getByRole("rowheader")).toHaveText(["1", "2 to 7", "8", "9 to 256"]);
  await expect(row("8")).toContainText(["sector 0 to 8,184 (99.914% of 8,192)", "Uncovered"]);

  await button(grid, "Record this too: write 0, blocks 9 to 256").click();
  await field(page, "blocks").fill("13");
  await button(page, "Record").click();
  await expect(row("13")).toContainText(["Failed", "Uncovered"], PATIENTLY);
  expect(await finalState(page)).toBe("failed");

  const answer = panel(page, "Coverage").locator("[aria-live]");
  await field(page, "Is this request covered?").fill("write=1 blocks=8 sector=100");
  await button(page, "Ask").click();
  await expect(answer).toContainText("No template is for write=1 blocks=8.");
  await button(grid, "Record this too: write 1, blocks 8").click();
  await expect(row("8")).toContainText(["Covered", "Being recorded"]);
  await checkLooks(page, "coverage");
  await writeFile(gate, "");
  await expect(row("8")).toContainText(["sd-read-8.rec", "sd-write-8.rec"], PATIENTLY);
  await expect(answer).toContainText("It satisfies every constraint of sd-write-8.rec.");

  await link(grid, "sd-write-8.rec").click();
  await expect(page.getByRole("tabpanel")).toContainText("write == 1");
  await page.goBack();

  await row("13").getByRole("link").click();
  const events = panel(page, "Where the replay diverged");
  await expect(events).toContainText(
    /Read <0>, not 1.*host\.c:612.*lost\.rec, event 0 \(not stored/,
  );
  await checkLooks(page, "failed-replay");
  await link(events, "sd-read-13.rec, event 2").click();
  await expect(page).toHaveURL(/recordings\/\d+\?event=2$/);
  await expect(page.getByRole("heading", { name: "sd-read-13.rec" })).toBeVisible();
  await page.getByRole("tab", { name: "Soundness" }).click();
  await expect(events.getByRole("row")).toHaveText([/What happened/, /Read <0>, not 1/]);
  await link(page, "Open its run").click();
  await link(page, "stencils").click();

  await button(page, "Build into an image").click();
  await expect(page.getByRole("combobox", { name: "Image" })).toHaveText("quick-signed");
  await button(page, "Build").click();
  await link(page, "See the image").click(PATIENTLY);
  const names = ["sd-read-1.rec", "sd-read-8.rec", "sd-reset.rec", "sd-write-8.rec"];
  await expect(panel(page, "Recordings built in").getByRole("link")).toHaveText(names);
  const key = await (await page.request.get("/api/signing-key")).json();
  await expect(panel(page, "About")).toContainText(key.hex);
  await checkLooks(page, "image-with-recordings");
});

test("recordings that are not templates are listed, and open with their verifier's findings", async ({
  page,
}) => {
  await page.goto("/campaigns/new");
  await page.getByRole("combobox", { name: "Experiment" }).selectOption("stencil");
  await field(page, "Name").fill("networks");
  await field(page, "Blocks").fill("7");
  await page.getByRole("combobox", { name: "System" }).selectOption("gpurip");
  await button(page, "Run").click();
  expect(await finalState(page)).toBe("passed");

  const verifier = panel(page, "What the verifier found");
  await link(verifier, "sd-read-7.rec").click();
  await expect(page.getByRole("heading", { name: "sd-read-7.rec" })).toBeVisible();
  await expect(verifier).toContainText("Blocks7");
  await checkLooks(page, "verifier-in-inspector");

  await link(page, "Open its run").click();
  await link(page, "networks").click();
  const listed = panel(page, "Recordings");
  await expect(listed.getByRole("link")).toHaveText(["sd-read-7.rec", "sd-reset.rec"]);
  await expect(button(listed, "Build into an image")).toBeEnabled();
});
