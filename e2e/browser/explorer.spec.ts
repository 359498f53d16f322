// SPDX-License-Identifier: Apache-2.0
import { button, checkLooks, field, link, panel } from "./harness/pages";
import {
  add,
  csvRows,
  explorerAt,
  exported,
  finished,
  latexRow,
  pivotRow,
  showAs,
} from "./harness/results";
import { expect, test } from "./harness/test";

const ODD = "a_b & 5% \\x <b>";

test("a sweep is pivoted, compared with a baseline and drawn in every way", async ({
  page,
  launch,
  expectedErrors,
}) => {
  // Accuracy is 40, plus the method's length, plus a fiftieth of the deadline, plus the repeat.
  const matrix = { method: ["plain", ODD], deadline_ms: [100, 400] };
  const { campaign } = await launch({
    name: "pivoted",
    experiment: "yardstick",
    matrix,
    repeats: 3,
  });
  await finished(page, campaign);
  const marks = page.getByRole("button", { name: /^method = .* n=3/ });

  await test.step("it opens on a suggested table", async () => {
    await page.goto("/");
    await link(page, "Results").click();
    await add(page, "Add to Campaigns", `pivoted #${campaign}`);
    await expect(pivotRow(page, "plain")).toHaveText([/^49\.0 ±2\.5 · n=3/, /^55\.0 ±2\.5 · n=3/]);
  });

  await test.step("a baseline gives changes, which a link and Back keep", async () => {
    await add(page, "Add to Baseline", "method = plain");
    await expect(pivotRow(page, ODD).first()).toContainText("1.20");
    await page.getByRole("combobox", { name: "Compare as" }).selectOption("Percentage points");
    // Welch: two variances of 1, over 3 runs each, give 2.776 × √(2/3).
    await expect(pivotRow(page, ODD).first()).toContainText("+10.0 pp ±2.3");
    await page.reload();
    await button(page, "Title, axes and marks").click();
    await page.getByRole("checkbox", { name: "Mark each column's best" }).check();
    await page.getByRole("combobox", { name: "Better accuracy is" }).selectOption("higher");
    await expect(pivotRow(page, ODD).locator("strong")).toHaveCount(2);
    await checkLooks(page, "explorer");
    await page.goBack();
    await expect(pivotRow(page, "plain").locator("strong")).toHaveCount(2);
  });

  await test.step("a refusal is shown in place, and the controls mend it", async () => {
    expectedErrors.push(/status of 422/);
    await add(page, "Add to Metrics", "memory");
    await expect(page.getByRole("alert")).toContainText("Percentage points need a share");
    await button(page, "Remove memory").click();
    await button(page, "Remove method = plain").click();
    await expect(pivotRow(page, "plain").first()).not.toContainText("baseline");
  });

  await test.step("names stay text, and labels take their place", async () => {
    await button(page, "Labels for the paper").click();
    await field(page, "method=plain").fill("Load&Exec_1");
    await page.keyboard.press("Enter");
    await expect(pivotRow(page, "Load&Exec_1")).toHaveCount(2);
    const latex = (await exported(page, "LaTeX")).toString();
    expect(latexRow(latex, "Load\\&Exec\\_1")).toEqual(["49.0", "2.5", "55.0", "2.5"]);
    expect(latex).toContain("a\\_b \\& 5\\% \\textbackslash{}x");
    await button(page, "Title, axes and marks").click();
  });

  await test.step("the keyboard reaches every bar's runs, and comes back", async () => {
    await showAs(page, "Bar");
    await expect(marks).toHaveCount(4);
    await expect(page.getByRole("list", { name: "Legend" })).toContainText(ODD);
    await button(page, "Add a reference line").click();
    await field(page, "Reference 1 label").fill("gold");
    await page.keyboard.press("Enter");
    await expect(page.locator("svg").getByText("gold")).toBeVisible();
    await checkLooks(page, "chart-bar");
    await button(page, "Download").focus();
    for (const key of ["Tab", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
    await expect(page.getByRole("tooltip")).toContainText("accuracy: 65.0% ±2.5");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog").getByRole("row")).toContainText([
      "accuracy",
      "64 %",
      "65 %",
      "66 %",
    ]);
    await page.keyboard.press("Escape");
    await expect(marks.last()).toBeFocused();
  });

  await test.step("every other kind follows from it with no more said", async () => {
    await showAs(page, "Line");
    await page.getByRole("checkbox", { name: "Log x" }).check();
    await expect(page.getByText("deadline_ms log scale")).toBeVisible();
    await checkLooks(page, "chart-line");
    await showAs(page, "Heat map");
    await expect(marks).toHaveText(["49.0", "55.0", "59.0", "65.0"]);
    await checkLooks(page, "chart-heatmap");
    await showAs(page, "Scatter");
    await expect(page.getByRole("list", { name: "Legend" })).toContainText("Pareto front");
    await expect(marks.first()).toHaveAccessibleName(/accuracy: 49\.0%.*memory: 404 MB/);
    await checkLooks(page, "chart-scatter");
    await showAs(page, "CDF");
    await add(page, "Add to Metrics", "latency");
    await expect(page.getByRole("list", { name: "Legend" }).getByText("150 samples")).toHaveCount(
      4,
    );
    await checkLooks(page, "chart-cdf");
    await showAs(page, "Number");
    await add(page, "Add to Metrics", "accuracy");
    await expect(page.getByRole("button", { name: "n=3" })).toContainText("49.0%");
    await button(page, "Remove the filter on deadline_ms").click();
    await expect(page.getByRole("button", { name: "n=6" })).toContainText("52.0%");
    await expect(page.getByRole("list", { name: "Notes" })).toContainText("deadline_ms");
  });

  await test.step("a large pivot is shown in parts, and a large figure is drawn whole", async () => {
    const metrics = ["latency", "latency_p50", "latency_p95", "latency_p99"];
    const large = {
      campaigns: [campaign],
      metrics,
      rows: ["run"],
      columns: ["method", "deadline_ms", "repeat"],
    };
    await page.goto(explorerAt({ ...large, kind: "table", metrics: [...metrics, "accuracy"] }));
    await button(page, "Go to the next columns").click();
    await expect(page.getByText("Columns 49 to 60 of 60")).toBeVisible();
    await page.getByRole("table").getByRole("button").last().click();
    await expect(page.getByRole("dialog")).toContainText(/repeat = 3, metric = accuracy.*66 %/s);
    await page.goto(explorerAt({ ...large, kind: "heatmap" }));
    await expect(page.locator("svg [role=button]")).toHaveCount(12 * 48);
  });
});

test("odd cells show for what they are, and origins stay apart", async ({ page, launch }) => {
  const cases = [
    { method: "=1+1", origin: "emulated" },
    { method: "=1+1", origin: "modelled" },
    { method: "once", passes: 1 },
    { method: "never", passes: 0 },
    // Its accuracies are -0.5 and 0.5.
    { method: "zero", deadline_ms: -2275 },
  ];
  const { campaign, run } = await launch({
    name: "odd",
    experiment: "yardstick",
    cases,
    repeats: 2,
  });
  await finished(page, campaign);
  await page.setViewportSize({ width: 420, height: 800 });
  const search = { campaigns: [campaign], kind: "table", metrics: ["accuracy"], rows: ["method"] };
  await page.goto(explorerAt(search));
  await expect(pivotRow(page, "=1+1")).toContainText(/^47\.5†/);
  await expect(pivotRow(page, "once")).toHaveText(/^47\.0‡ single · n=1\s+1 failed/);
  await expect(pivotRow(page, "never")).toHaveText(/^missing\s+2 failed/);
  await pivotRow(page, "once").hover();
  await expect(page.getByRole("tooltip")).toContainText("no interval");
  expect(csvRows(await exported(page, "CSV")).map(({ method }) => method)).toContain("'=1+1");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(420);
  await checkLooks(page, "explorer-narrow");

  const statistic = page.getByRole("combobox", { name: "Statistic" });
  await statistic.selectOption("Median");
  // Two runs lie on either side of the median half of the time.
  await expect(pivotRow(page, "zero")).toContainText("±0.50 at 50%");
  await statistic.selectOption("Geometric mean");
  await expect(pivotRow(page, "zero")).toHaveText(/^NaN/);
  await statistic.selectOption("Mean");
  await add(page, "Add to Baseline", "method = zero");
  await expect(pivotRow(page, "once")).toContainText("∞");

  await page.goto(`/campaigns/${campaign}`);
  await expect(panel(page, "Its own table").getByRole("cell")).toHaveText("10");
  await expect(panel(page, "Its own plot")).toContainText("10 runs");
  await checkLooks(page, "campaign-narrow");
  await link(page, "Go to the runs").click();
  await expect(page.getByRole("table", { name: "Runs" })).toBeInViewport();
  for (const id of [run, run + 1])
    await page.getByRole("checkbox", { name: `Choose run ${id}`, exact: true }).check();
  await button(panel(page, "Runs"), "Compare").click();
  await expect(panel(page, "Metrics")).toContainText(/accuracy.*emulated.*modelledOrigins differ/);
});
