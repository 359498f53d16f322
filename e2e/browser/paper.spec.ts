// SPDX-License-Identifier: Apache-2.0
import { button, checkLooks, download, field, finalState, link, panel } from "./harness/pages";
import {
  barHeights,
  csvRows,
  exported,
  latexRow,
  overClusters,
  pivotRow,
  showAs,
  unzip,
} from "./harness/results";
import { expect, test } from "./harness/test";

type Run = { id: number; repeat: number; cell: { "env.SIZE": number }; boot: { id: number } };

const SIZES = [100, 300];
const REASON = "Fan_2 stalled at 50% & <b>hot</b>";

const SWEEP = {
  name: "scores",
  experiment: "shell",
  params: {
    commands: [
      "boardyard phase work sleep 0.1; boardyard metric score $((SIZE + BOARDYARD_REPEAT * BOARDYARD_REPEAT)) points",
    ],
  },
  matrix: { "env.SIZE": SIZES },
  repeats: 4,
  reboot: "needed",
  runs_per_boot: 3,
};

/** What a cell must hold, from the command above and from which runs shared a boot. */
function expected(runs: Run[], size: number) {
  const own = runs.filter(({ cell }) => cell["env.SIZE"] === size);
  const boots = [...new Set(own.map(({ boot }) => boot.id))];
  const scores = (id: number) =>
    own.filter(({ boot }) => boot.id === id).map(({ repeat }) => size + repeat ** 2);
  return { ...overClusters(boots.map(scores)), n: own.length, boots: boots.length };
}

test("a finished sweep becomes a table and a figure for a paper", async ({ page, launch }) => {
  test.slow();
  const { campaign, run: first } = await launch(SWEEP);
  await page.goto(`/campaigns/${campaign}`);
  expect(await finalState(page)).toBe("passed");
  const runs: Run[] = (await (await page.request.get(`/api/campaigns/${campaign}/runs`)).json())
    .items;
  const drawer = page.getByRole("dialog", { name: "env.SIZE = 100" });

  await test.step("the campaign opens on its answer", async () => {
    const answer = page.getByRole("region").first();
    await expect(answer.getByRole("button", { name: /score: \d+/ })).toHaveCount(2);
    await checkLooks(page, "campaign-exhibits");
    await link(answer, "Open in explorer").click();
  });

  await test.step("its table counts each boot once", async () => {
    await showAs(page, "Table");
    await button(page, "Swap rows and columns").click();
    await button(page, "Title, axes and marks").click();
    await field(page, "Decimals").fill("2");
    await page.keyboard.press("Enter");
    await expect(pivotRow(page, "100")).toContainText(/^1\d\d\.\d\d /);
    const latex = (await exported(page, "LaTeX")).toString();
    const cells = csvRows(await exported(page, "CSV"));
    expect(latex).toMatch(/emulated[\s\S]*\\toprule/);
    for (const [index, size] of SIZES.entries()) {
      const { value, margin, boots } = expected(runs, size);
      const shown = await pivotRow(page, String(size)).innerText();
      expect(Number.parseFloat(shown)).toBeCloseTo(value, 1.9);
      expect(shown).toContain("n=4");
      const [printed, printedMargin] = latexRow(latex, String(size)).map(Number);
      expect(printed).toBeCloseTo(value, 1.9);
      expect(printedMargin).toBeCloseTo(margin, 1.9);
      expect(cells[index]).toMatchObject({ n: "4", boots: String(boots), origin: "emulated" });
      expect(Number(cells[index]?.value)).toBeCloseTo(value, 9);
      expect(Number(cells[index]?.high)).toBeCloseTo(value + margin, 2);
    }
  });

  await test.step("its figure has bars of those heights", async () => {
    await showAs(page, "Bar");
    await expect(page.getByRole("button", { name: /score: \d+/ })).toHaveCount(2);
    const svg = (await exported(page, "SVG")).toString();
    const [small = 0, large = 0] = barHeights(svg);
    expect(large / small).toBeCloseTo(expected(runs, 300).value / expected(runs, 100).value, 3);
    expect(svg).toContain("emulated");
    const pdf = (await exported(page, "PDF")).toString("latin1");
    expect(pdf).toMatch(/^%PDF-[\s\S]*\/FontFile2/);
    expect(pdf).not.toContain("/Type3");
  });

  await test.step("a bar leads to its runs, where one is excluded with a reason", async () => {
    await page.getByRole("button", { name: "env.SIZE = 100" }).click();
    await expect(drawer.getByRole("row")).toContainText([
      "score",
      "101 points",
      "104 points",
      "109 points",
      "116 points",
    ]);
    await button(drawer, `Exclude run ${first}`).click();
    const asking = page.getByRole("dialog", { name: "Exclude run" });
    await button(asking, "Exclude").click();
    await expect(asking).toContainText("Say why");
    await field(asking, "Reason").fill(REASON);
    await button(asking, "Exclude").click();
    await expect(drawer).toContainText(`Excluded by admin: ${REASON}`);
    await checkLooks(page, "drawer");
    await page.keyboard.press("Escape");
    await expect(page.getByRole("list", { name: "Excluded runs" })).toContainText(REASON);
    const [cell] = csvRows(await exported(page, "CSV"));
    expect(Number(cell?.value)).toBeCloseTo(expected(runs.slice(1), 100).value, 9);
    expect(cell?.exclusions).toContain(REASON);
  });

  await test.step("traces are lined up on a marker, and lead to their runs", async () => {
    await showAs(page, "Trace");
    await page.getByLabel("Line up on the marker").fill("work");
    await page.keyboard.press("Enter");
    await expect(page.getByText("time from work (s)")).toBeVisible();
    await checkLooks(page, "chart-trace");
    await page.getByRole("list", { name: "Legend" }).getByRole("button").last().click();
    await expect(link(page.getByRole("dialog"), `Run ${first + 1}`)).toBeVisible();
  });

  await test.step("the campaign's bundle lists the exclusion, and the run's page takes it back", async () => {
    await page.goto(`/runs/${first}`);
    await expect(page.getByRole("alert")).toContainText(REASON);
    await button(page, "Download results").click();
    await page.getByRole("menuitem", { name: "Bundle" }).click();
    const files = unzip(await download(button(page.getByRole("dialog"), "Download")));
    expect(files["exclusions.csv"]).toContain(REASON);
    expect(files["tables/metrics.tex"]).toContain("Fan\\_2 stalled at 50\\% \\&");
    await button(page, `Take back run ${first}`).click();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });

  await test.step("two runs stand side by side, and their traces over one another", async () => {
    await link(page, "Compare with…").click();
    await link(page, `Compare with run ${first + 1}`).click();
    await expect(panel(page, "Parameters").getByRole("row")).toHaveText([/Run/, "env.SIZE100300"]);
    await expect(panel(page, "Image")).toContainText("The same");
    await expect(page.getByRole("row", { name: "score" })).toContainText("+200 points");
    await page.getByRole("checkbox", { name: "Show what is the same" }).check();
    await expect(panel(page, "Image")).toContainText("image id");
    await checkLooks(page, "compare");
    await button(page, "Overlay their traces").click();
    await expect(page.getByRole("table", { name: "Visible range" })).toContainText(
      `Run ${first + 1}`,
    );
  });
});
