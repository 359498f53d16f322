// SPDX-License-Identifier: Apache-2.0
import { button, cells, checkLooks, choose, field, finalState, link } from "./harness/pages";
import { expect, test } from "./harness/test";

test("a form is made from a package's schema, and its values reach the runs", async ({
  page,
  expectedErrors,
}) => {
  await page.goto("/campaigns/new");
  await page.getByRole("combobox", { name: "Experiment" }).selectOption("word-count");
  await field(page, "Name").fill("counting");
  await page.getByRole("switch", { name: "Set Document" }).check();
  await choose(button(page, "Document"), "my words.txt", "skip A a bb BB ccc the dddd eeeee");
  await expect(page.getByText(/my words.txt \(\w{12}\)/)).toBeVisible();
  await page.getByRole("combobox", { name: "Case" }).selectOption("folded");
  await page.getByRole("checkbox", { name: "Distinct" }).check();
  await page.getByRole("switch", { name: "Set Longest" }).check();
  await field(page, "Longest").fill("4");
  await button(page, "Add to Ignored").click();
  await field(page, "Ignored 1").fill("the");
  await button(page, "Add to Weights").click();
  await page.getByLabel("Weights 1 name").fill("ccc");
  await field(page, "Weights 1 value").pressSequentially("2.5e-1");
  await field(page, "Span").fill("[1, 99]");
  await button(page, "Add to Matrix").click();
  await page.getByLabel("Matrix 1 parameter").fill("lengths.shortest");
  await field(page, "Matrix 1 value").fill("1, 30");
  await button(page, "Add to Bounds").click();
  await page.getByLabel("Bounds 1 figure").fill("count");
  await field(page, "At least").fill("2");
  await expect(page.getByText("2 runs")).toBeVisible();

  await test.step("a wrong value is refused at its field, and nothing is lost", async () => {
    expectedErrors.push(/status of 422/);
    await field(page, "Repeats").fill("often");
    await button(page, "Run").click();
    await expect(field(page, "Repeats")).toHaveAccessibleDescription(/valid integer.*'often'/);
    await field(page, "Repeats").fill("1");
    await expect(field(page, "Repeats")).toHaveAccessibleDescription("");
    await button(page, "Run").click();
    await expect(field(page, "Matrix 1 value")).toHaveAccessibleDescription(/maximum of 20/);
    await checkLooks(page, "form-refused");
    await field(page, "Matrix 1 value").fill("1, 3");
  });

  await field(page, "Idle phase").fill("rest");
  await button(page, "Run").click();
  await button(page.getByRole("dialog"), "Run all").click();
  expect(await finalState(page)).toBe("failed");
  // a, bb, ccc at a quarter, and dddd; and then only the last two.
  await expect(cells(page, "Summary", "count[lengths.shortest=1]").nth(1)).toHaveText(
    "3.250 words",
  );
  await expect(cells(page, "Expectations", "count[lengths.shortest=3]")).toContainText([
    "1.250 words",
    "broken",
  ]);
  await expect(page.locator("svg").getByRole("button", { name: /count: \d/ })).toHaveCount(2);
  await checkLooks(page, "campaign-swept");

  await link(page, "Edit and run again").click();
  await expect(field(page, "Idle phase")).toHaveValue("rest");
  await expect(field(page, "Weights 1 value")).toHaveValue("0.25");
  await expect(field(page, "Matrix 1 value")).toHaveValue("1, 3");
});

test("a YAML file fills the form, or is refused with its line", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 422/);
  const yaml =
    "name: größe\r\nexperiment: shell\r\nparams:\r\n  commands: [uname]\r\nrepeats: 3\r\nidle_phase: rest\r\n";
  await page.goto("/campaigns/new");
  await choose(button(page, "Load a YAML file"), "mine.yaml", yaml.replace("commands", "comands"));
  await expect(page.getByRole("alert")).toContainText(
    /Line 4, params.comands: .*Did you mean 'commands'/,
  );

  await choose(
    button(page, "Load a YAML file"),
    "mine.yaml",
    Buffer.from(`\ufeff${yaml}`, "utf16le"),
  );
  await expect(field(page, "Name")).toHaveValue("größe");
  await expect(field(page, "Commands 1")).toHaveValue("uname");
  await expect(field(page, "Idle phase")).toHaveValue("rest");
  await expect(page.getByText("3 runs")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});
