// SPDX-License-Identifier: Apache-2.0
import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import {
  button,
  cells,
  checkLooks,
  choose,
  field,
  finalState,
  link,
  PATIENTLY,
  panel,
} from "./harness/pages";
import { keyboardFaults, overflowFaults } from "./harness/reach";
import { exported, showAs } from "./harness/results";
import { expect, test } from "./harness/test";

// Each day builds on the last, in a lab of its own, and the tour needs one of everything.
test.describe.configure({ mode: "serial" });

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const example = (name: string) => readFile(fromRoot(`examples/${name}`));
const select = (page: Page, name: string) => page.getByRole("combobox", { name, exact: true });
const here = (page: Page) => page.url().replace(/^http:..[^/]+/, "");

/** By the page's name in the table of routes. The week adds those that it comes by. */
const addresses: Record<string, string> = {
  OverviewPage: "/",
  SystemsPage: "/systems",
  SearchPage: "/search?q=pack",
  ExperimentsPage: "/experiments",
  AddBoardPage: "/add-board",
  BoardPage: "/boards/desk-1",
  CampaignsPage: "/campaigns",
  NewCampaignPage: "/campaigns/new?copy=1",
  CampaignPage: "/campaigns/1",
  RunPage: "/runs/1",
  ComparePage: "/runs/compare?runs=[1,2]",
  ReportsPage: "/reports",
  ReportPage: "/reports/1",
  SchedulesPage: "/schedules",
  SchedulePage: "/schedules/1",
  TracesPage: "/traces",
  ImportPage: "/traces/import",
  RecordingsPage: "/recordings",
  MapsPage: "/recordings/maps",
  MapPage: "/recordings/maps/v3d",
  ImagesPage: "/images",
  UploadImagePage: "/images/new",
  BuildsPage: "/builds",
  BuildPage: "/builds/1",
  AccountPage: "/account",
  PeoplePage: "/admin/people",
  WorkerTokensPage: "/admin/worker-tokens",
  StoragePage: "/admin/storage",
  AuditPage: "/admin/audit",
};

test("a board is added, and joins with no restart", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 422/);
  await page.goto("/");
  await link(page, "Add a board").click();
  await select(page, "What it is").selectOption("A board that is a labgrid place");
  await field(page, "Name").fill("desk-1");
  await field(page, "Kind").fill("rpi4");
  await field(page, "Its address").fill("192.0.2.7");
  await button(page, "Add it").click();
  await expect(field(page, "Its address")).toHaveAccessibleDescription(/with its network/);
  await checkLooks(page, "add-board");

  await select(page, "What it is").selectOption({ index: 0 });
  await field(page, "Cores").fill("1");
  await button(page, "Add it").click();
  await expect(page.getByRole("note")).toContainText("boards.yaml");
  await link(page, "Open desk-1").click(PATIENTLY);
  await link(page, "Overview").first().click();
  await expect(page.getByText("7 boards, 7 idle")).toBeVisible(PATIENTLY);
});

test("an image is uploaded, and a package of experiments is installed and mended", async ({
  page,
  lab,
}) => {
  const [stock] = await (await page.request.get("/api/images")).json();
  await page.goto("/images/new");
  await field(page, "Name").fill("mine");
  await field(page, "Kernel arguments").fill(stock.kernel_args);
  const pickers = { kernel: "Kernel", initrd: "Initrd", rootfs: "Root file system" };
  for (const [part, picker] of Object.entries(pickers)) {
    const blob = await page.request.get(`/api/blobs/${stock.parts[part].sha256}`);
    const file = test.info().outputPath(part);
    await writeFile(file, await blob.body());
    const choosing = page.waitForEvent("filechooser");
    await button(page, picker).click();
    await (await choosing).setFiles(file);
  }
  await button(page, "Upload").click();
  await expect(panel(page, "Parts")).toBeVisible();
  addresses.ImagePage = here(page);

  const source = String(await example("pack/boardyard_pack.py"));
  await page.goto("/");
  await lab.install("pack = boardyard_pack:Pack", source.replace("import bz2", "import bz3"));
  await link(panel(page, "Needs attention"), "pack").click(PATIENTLY);
  const complaint = page.getByRole("alert").filter({ hasText: "pack cannot be loaded" });
  await expect(complaint).toContainText("No module named 'bz3'");
  await checkLooks(page, "experiments");
  await lab.edit("boardyard_pack", source);
  await expect(cells(page, "Experiments", "pack")).toContainText(["pack", "any"], PATIENTLY);
  await expect(complaint).toHaveCount(0);
});

test("it is swept on that board, scheduled, and exported for a paper", async ({ page }) => {
  await page.goto("/experiments");
  await link(page, "New campaign of pack").click();
  await field(page, "Name").fill("pack-levels");
  await select(page, "Place").selectOption("desk-1");
  await select(page, "Image").selectOption('"mine"');
  await button(page, "Add to Matrix").click();
  await page.getByLabel("Matrix 1 parameter").fill("level");
  await field(page, "Matrix 1 value").fill("1, 2");
  await select(page, "Reboot").selectOption('"needed"');
  await button(page, "Run").click();
  await button(page.getByRole("dialog"), "Run all").click();
  await expect(page).toHaveURL("/campaigns/1");
  await link(page, "Overview").click();
  await expect(panel(page, "Running")).toContainText("1 running, 1 queued", PATIENTLY);
  await link(panel(page, "Running"), "pack-levels #1").click();
  // On a busy machine the lab rightly calls a stalled run invalid.
  for (let again = 0; again < 3 && (await finalState(page)) === "failed"; again++) {
    await expect(panel(page, "Runs")).toContainText("stalled");
    await button(page, "Rerun failed").click();
    await expect(page.getByRole("status")).not.toHaveText("failed");
  }
  expect(await finalState(page)).toBe("passed");
  await expect(panel(page, "Runs")).toContainText("desk-1");

  await button(page, "Schedule").click();
  await field(page.getByRole("dialog"), "Cron line").fill("30 2 * * *");
  await button(page.getByRole("dialog"), "Save schedule").click();
  // Or it might fire during these tests.
  await button(page, "Pause").click();

  await page.goto("/campaigns/1");
  await button(page, "Add to report").first().click();
  await field(page.getByRole("dialog"), "Report's name").fill("pack paper");
  await button(page.getByRole("dialog"), "Freeze and add").click();
  await expect(page.getByRole("heading", { name: "pack paper" })).toBeVisible();
  await page.goto("/campaigns/1");
  await link(page, "Open in explorer").first().click();
  await showAs(page, "Table");
  expect(String(await exported(page, "LaTeX"))).toMatch(/(emulated|modelled)[\s\S]*\\toprule/);
  addresses.ExplorerPage = here(page);
  await showAs(page, "Bar");
  expect((await exported(page, "PDF")).toString("latin1")).toMatch(/^%PDF-/);
});

test("a bench meter's traces and a driver's logs are imported and compared", async ({ page }) => {
  for (const name of ["capture", "capture-tuned"]) {
    await page.goto("/traces/import");
    await choose(button(page, "Choose a file"), `${name}.csv`, await example(`${name}.csv`));
    await field(page, "Voltage (V)").fill("3.3");
    await choose(button(page, "Choose a marks file"), "m.csv", await example(`${name}.marks.csv`));
    await expect(page.getByRole("status")).toContainText("window");
    await button(page, "Import").click();
    await expect(page.getByRole("table", { name: "Phases" })).toContainText("J");
  }
  addresses.TracePage = here(page);
  await link(page, "Overlay with…").click();
  await page.getByRole("checkbox", { name: "Overlay capture.csv" }).check();
  await button(page, "Overlay").click();
  await expect(page.getByRole("table", { name: "Phases" })).toContainText("%");
  addresses.OverlayPage = here(page);

  await page.goto("/recordings");
  for (const name of ["sd-good.txt", "sd-bad.txt"]) {
    await choose(button(page, "Choose files"), name, await example(name));
    await expect(page.getByRole("heading", { name })).toBeVisible();
    addresses.RecordingPage = here(page);
    await page.goto("/recordings");
  }
  await page.getByRole("checkbox", { name: "Choose sd-good.txt" }).check();
  await page.getByRole("checkbox", { name: "Choose sd-bad.txt" }).check();
  await button(page, "Compare").click();
  await expect(page.getByRole("status")).toContainText("differ");
  addresses.DiffPage = here(page);
});

test("the front page says what broke and what is new, and search finds it all", async ({
  page,
  launch,
}) => {
  const expected = { count: { min: 5 } };
  await launch({
    name: "<b>few",
    experiment: "word-count",
    params: { text: "a" },
    expect: expected,
  });
  await page.goto("/images");
  await button(page, "Build quick").click();
  await finalState(page);
  await link(page, "Overview").click();
  await expect(panel(page, "Needs attention")).toContainText(/<b>few #2.*count is not at least 5/);
  await expect(panel(page, "New")).toContainText("sd-bad.txt");

  await page.keyboard.press("Control+k");
  const words = page.getByRole("searchbox");
  await expect(words).toBeFocused();
  await words.fill("desk-1");
  await expect(panel(page, "Boards").getByRole("link")).toHaveText(["desk-1"]);
  await expect(panel(page, "Runs").getByRole("link")).toHaveCount(2);
  await words.fill("SD-GOOD");
  await expect(panel(page, "Recordings").getByRole("link")).toHaveText(["sd-good.txt"]);
  await words.fill("pack level=2");
  await expect(page.getByRole("main").getByRole("link")).toHaveText(["Run 2 of pack-levels"]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Run 2" })).toBeVisible();

  await link(page, "Systems").click();
  await expect(panel(page, "GPURip")).toContainText(/No result of gpurip yet.*77 to 99%/);
  await button(page, "Run: sti").click();
  await expect(page.getByRole("dialog")).toContainText("30 runs in 30 cells");
});

test("every page works by keyboard, fits a tablet, and outlasts the lab", async ({
  context,
  page,
  lab,
}) => {
  test.setTimeout(900_000);
  const routes = String(await readFile(fromRoot("frontend/src/routes.tsx")));
  const named = [...routes.matchAll(/"(\w+Page)"/g)].map(([, name]) => name);
  expect([...Object.keys(addresses), "SignInPage", "InvitationPage"].sort()).toEqual(named.sort());
  await page.close();

  const tabs = new Map<Page, string>();
  const crashes: string[] = [];
  for (const [name, address] of Object.entries(addresses)) {
    await test.step(name, async () => {
      const tab = await context.newPage();
      tab.on("pageerror", (error) => crashes.push(`${name}: ${error}`));
      await tab.goto(address);
      await expect(tab.getByRole("heading", { level: 1 })).not.toHaveText("Not found");
      await expect(tab.getByRole("progressbar", { name: "Loading" })).toHaveCount(0);
      await tab.waitForLoadState("networkidle");
      if (process.env.BOARDYARD_SCREENSHOTS) await checkLooks(tab, `laptop-${name}`);
      expect.soft(await overflowFaults(tab), `${name} on a laptop`).toEqual([]);
      expect.soft(await keyboardFaults(tab), `${name} by keyboard`).toEqual([]);
      await tab.setViewportSize({ width: 768, height: 1024 });
      await checkLooks(tab, `tablet-${name}`);
      expect.soft(await overflowFaults(tab), `${name} on a tablet`).toEqual([]);
      tabs.set(tab, name);
    });
  }

  const headings = (tab: Page) => tab.getByRole("heading").allInnerTexts();
  const banner = (tab: Page) => tab.getByText("link to the lab is lost");
  const before = await Promise.all([...tabs.keys()].map(headings));
  const comeBack = await lab.keepApiAway();
  for (const [position, [tab, name]] of [...tabs].entries()) {
    await expect(banner(tab)).toBeVisible();
    expect.soft(await headings(tab), `${name} while the lab is away`).toEqual(before[position]);
  }
  const [front] = tabs.keys();
  await front?.getByRole("link", { name: "Reports", exact: true }).click();
  comeBack();
  for (const [tab, name] of tabs) {
    await expect(banner(tab)).toBeHidden(PATIENTLY);
    await expect.soft(tab.getByText("The lab does not answer"), name).toHaveCount(0);
  }
  if (front) await expect(link(front, "pack paper #1")).toBeVisible();
  expect(crashes).toEqual([]);
});
