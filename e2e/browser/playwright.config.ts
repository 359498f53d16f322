// SPDX-License-Identifier: Apache-2.0
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium(): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const chosen = process.env.BOARDYARD_CHROMIUM;
  for (const candidate of chosen ? [chosen] : onPath) {
    try {
      accessSync(candidate, constants.X_OK);
      return candidate;
    } catch {}
  }
  throw new Error("Chromium was not found. Install it, or set BOARDYARD_CHROMIUM to its path.");
}

export default defineConfig({
  // The emulated boards need the cores.
  workers: 1,
  // Each project starts a lab of its own, so the newcomer finds an empty one.
  projects: [
    { name: "newcomer", testMatch: "newcomer.spec.ts" },
    { name: "week", testMatch: "week.spec.ts" },
    { name: "console", testIgnore: ["newcomer.spec.ts", "week.spec.ts"] },
  ],
  forbidOnly: true,
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1360, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
