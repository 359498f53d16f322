// SPDX-License-Identifier: Apache-2.0
import type { Locator } from "@playwright/test";
import { button, checkLooks, field, finalState, link, panel } from "./harness/pages";
import { expect, test } from "./harness/test";

const TEAM = "<b>reds</b>";

async function boxOf(shape: Locator) {
  return (await shape.boundingBox()) ?? { x: Number.NaN, width: Number.NaN };
}

test("runs' grids and lanes are chosen by menus, and an exhibit goes straight to a report", async ({
  page,
  launch,
}) => {
  const { campaign, run } = await launch({
    name: "race",
    experiment: "race",
    cases: [
      { team: "blues", leg_s: [10, 25] },
      { team: TEAM, leg_s: 40 },
    ],
  });
  await page.goto(`/campaigns/${campaign}`);
  expect(await finalState(page)).toBe("passed");
  const legs = page.getByRole("table", { name: "Legs" }).locator("tbody td");
  const menu = (name: string) => panel(page, "Heats").getByRole("combobox", { name });
  await expect(legs).toHaveText(["10, leads", "rests", "0", "10"]);

  await menu("Leg").selectOption("40");
  await expect(menu("Team")).toHaveValue(TEAM);
  await expect(panel(page, "Legs")).toContainText(TEAM);
  await page.reload();
  await expect(legs.first()).toHaveText("40, leads");

  const lane = page.getByRole("img", { name: "Intervals of second" });
  const [track, back] = [await boxOf(lane), await boxOf(lane.getByTitle("back: 40 s from 40 s"))];
  expect((back.x - track.x) / track.width).toBeCloseTo(0.4, 2);
  expect(back.width / track.width).toBeCloseTo(0.4, 2);
  await expect(panel(page, "Race")).toContainText("record, 100 s");
  await page.getByText("List the intervals").click();
  await expect(panel(page, "Race").getByRole("table")).toContainText("secondready0 s40 s40 s");
  await checkLooks(page, "views");

  await link(panel(page, "Heats"), `Open run ${run + 2}`).click();
  await expect(page.getByRole("heading", { name: `Run ${run + 2}` })).toBeVisible();
  await expect(legs.last()).toHaveText("40");
  await expect(panel(page, "Race")).toContainText("modelled");

  await page.goBack();
  await button(page, "Add to report").first().click();
  await page.getByRole("combobox", { name: "Report" }).selectOption("A new report");
  await field(page, "Report's name").fill("Relay");
  await button(page, "Freeze and add").click();
  await expect(page.getByRole("heading", { name: "Relay", level: 1 })).toBeVisible();
  await expect(page.getByRole("region", { name: /race_s/ })).toBeVisible();
});

test("a graph shows a node's kin to the pointer and the keyboard, and lists its nodes", async ({
  page,
  launch,
}) => {
  const { campaign } = await launch({
    name: "batons",
    experiment: "race",
    cases: [
      { team: TEAM, leg_s: 1 },
      { team: "blues", leg_s: 1, tracks: 50, laps: 8 },
    ],
  });
  await page.goto(`/campaigns/${campaign}`);
  expect(await finalState(page)).toBe("passed");
  const batons = panel(page, "Batons");
  const node = (label: string) => batons.getByRole("img", { name: new RegExp(`^${label},`) });
  const lit = batons.locator("[role=img]:not([data-faded]) text");
  await expect(lit).toHaveCount(8);
  await expect(node("2a1")).toHaveAccessibleName(`2a1, Lap 1, Track 2, ${TEAM}`);
  await expect(node("2a1")).toHaveCSS("font-weight", "700");
  await expect(batons.getByRole("list", { name: "Legend" })).toContainText(TEAM);

  await node("1a1").hover();
  await expect(lit).toHaveText(["1a0", "1a1", "1a2"]);
  await expect(node("1b1")).toHaveCSS("fill-opacity", "0.3");
  await batons.getByText("List the nodes").click();
  await expect(lit).toHaveCount(8);
  await expect(batons.getByRole("table")).toContainText("Lap 11b1Track 11a0 (dashed)");
  await checkLooks(page, "graph-small");

  await page.keyboard.press("Shift+Tab");
  await expect(node("2a0")).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await expect(node("2b1")).toBeFocused();
  await expect(lit).toHaveText(["2a0", "2b1"]);

  await panel(page, "Heats").getByRole("combobox", { name: "Team" }).selectOption("blues");
  await batons.getByText("List the nodes").click();
  await expect(lit).toHaveCount(600);
  await batons.scrollIntoViewIfNeeded();
  await expect(node("50a7")).toBeInViewport();
  await expect(batons.locator("span", { hasText: "Lap 7" })).toBeInViewport();
  await checkLooks(page, "graph-large");
});
