// SPDX-License-Identifier: Apache-2.0
import { test as base, expect } from "@playwright/test";
import { type Lab, startLab } from "./lab";

export { expect };

type Fixtures = {
  signedIn: boolean;
  /** The browser logs every refused request. Those that a test provokes are listed here. */
  expectedErrors: RegExp[];
  /** Launches a campaign through the API, and returns its id and its first run's. */
  launch: (spec: object) => Promise<{ campaign: number; run: number }>;
};

/** Each test has a real lab, and fails on any error in the browser or request to another host. */
export const test = base.extend<Fixtures, { lab: Lab }>({
  lab: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const lab = await startLab();
      await use(lab);
      await lab.stop();
    },
    { scope: "worker", timeout: 600_000 },
  ],
  signedIn: [true, { option: true }],
  baseURL: ({ lab }, use) => use(lab.url),
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  expectedErrors: ({}, use) => use([]),
  page: async ({ page, lab, signedIn, expectedErrors }, use) => {
    const errors: string[] = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error.stack)));
    page.on("request", (request) => {
      if (!request.url().startsWith(`${lab.url}/`)) errors.push(`Asked for ${request.url()}`);
    });
    if (signedIn) await page.request.post("/api/session", { data: { secret: lab.token } });
    await use(page);
    expect(errors.filter((error) => !expectedErrors.some((known) => known.test(error)))).toEqual(
      [],
    );
  },
  launch: ({ page }, use) =>
    use(async (spec) => {
      const launched = await page.request.post("/api/campaigns", { data: spec });
      await expect(launched).toBeOK();
      const { id } = await launched.json();
      const runs = await (await page.request.get(`/api/campaigns/${id}/runs`)).json();
      return { campaign: id, run: runs.items[0].id };
    }),
});
