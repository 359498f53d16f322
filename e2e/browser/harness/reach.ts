// SPDX-License-Identifier: Apache-2.0
import type { Page } from "@playwright/test";

const MOST_PRESSES = 600;

type Tour = { reached: Set<Element>; unmarked: Set<Element>; ended: boolean };

declare global {
  interface Window {
    tour: Tour;
  }
}

/** Presses Tab through the page, and names what it missed or gave no sign of having reached. */
export async function keyboardFaults(page: Page): Promise<string[]> {
  await page.getByRole("button", { name: "Skip to the page" }).focus();
  await page.keyboard.press("Enter");
  await page.evaluate(() => {
    const tour: Tour = { reached: new Set(), unmarked: new Set(), ended: false };
    window.tour = tour;
    document.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof Element) || tour.ended) return;
      tour.ended = !!target.closest("header");
      tour.reached.add(target);
      const isOutlined = [target, target.parentElement, ...target.children].some((each) => {
        const look = each && getComputedStyle(each);
        return look && (look.outlineStyle !== "none" || look.boxShadow !== "none");
      });
      // A list of rows draws a frame over itself instead.
      const list = target.parentElement?.parentElement;
      const marked = isOutlined || (list && getComputedStyle(list, "::after").content !== "none");
      // A field shows its focus by its caret and its border.
      if (!marked && !target.matches("input, select, textarea, .mantine-Input-input"))
        tour.unmarked.add(target);
    });
  });
  for (let presses = 0; !(await page.evaluate(() => window.tour.ended)); presses += 10) {
    if (presses > MOST_PRESSES) return ["Tab never leaves the page."];
    for (let again = 0; again < 10; again++) await page.keyboard.press("Tab");
  }
  return page.evaluate(() => {
    const { reached, unmarked } = window.tour;
    const controls = "a[href], button, input, select, textarea, summary, [tabindex]";
    // Within one of these, the arrow keys lead on.
    const groups = "[role=tablist], [role=radiogroup], [role=grid], [role=log], table, svg";
    const visited = [...reached];
    const missed = [...document.querySelectorAll("main *")].filter((each) => {
      if (!each.checkVisibility({ visibilityProperty: true }) || reached.has(each)) return false;
      if (each.closest(":disabled, label, [aria-hidden=true]")) return false;
      const isInOrder = each.matches(controls) && !each.matches("[tabindex='-1'], [type=radio]");
      if (isInOrder) return true;
      if (getComputedStyle(each).cursor !== "pointer") return false;
      // So they do from an exhibit's first cell to its others.
      const cells = each.closest("[data-cells]")?.closest("section");
      if (cells && visited.some((it) => it.matches("[data-cells]") && cells.contains(it)))
        return false;
      const group = each.closest(groups);
      return !visited.some((it) => it.contains(each) || each.contains(it) || group?.contains(it));
    });
    const name = (each: Element) => each.outerHTML.slice(0, 200);
    return [
      ...missed.map((each) => `Not reached: ${name(each)}`),
      ...[...unmarked].map((each) => `Focus is not shown: ${name(each)}`),
    ];
  });
}

/** Names what sticks out of the window or is cut off by its panel, with no way to scroll to it. */
export function overflowFaults(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const boxes = [document.documentElement, ...document.querySelectorAll("header nav, section")];
    return boxes
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .map(
        (box) => `${box.scrollWidth} px in ${box.clientWidth}: ${box.textContent?.slice(0, 80)}`,
      );
  });
}
