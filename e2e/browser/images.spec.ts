// SPDX-License-Identifier: Apache-2.0
import { createHash } from "node:crypto";
import {
  button,
  cells,
  checkLooks,
  choose,
  download,
  field,
  finalState,
  link,
  panel,
} from "./harness/pages";
import { expect, test } from "./harness/test";

test("an image is uploaded whole, and a corrupt one ends its run with the cause", async ({
  page,
  expectedErrors,
}) => {
  const kernel = Buffer.alloc(3 << 20, "not a kernel");
  await page.goto("/images");
  await expect(cells(page, "Images", "stock")).toContainText(["kernel"]);
  await checkLooks(page, "images");

  await link(page, "Upload an image").click();
  await field(page, "Name").fill("a corrupt one");
  await choose(button(page, "Kernel"), "Image", kernel);
  await expect(button(page, "Upload")).toBeDisabled();
  await choose(button(page, "Initrd"), "initrd.img", "not an initrd");
  expectedErrors.push(/status of 422/);
  await button(page, "Upload").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription(/not a usable name/);
  await checkLooks(page, "image-upload");
  await field(page, "Name").fill("corrupt");
  await button(page, "Upload").click();

  const sha256 = createHash("sha256").update(kernel).digest("hex");
  await expect(cells(page, "Parts", "kernel")).toContainText(["3.0 MiB", sha256]);
  expect((await download(link(page, "Download kernel"))).equals(kernel)).toBe(true);
  await checkLooks(page, "image");

  await link(page, "Use in a campaign").click();
  await field(page, "Name").fill("will not boot");
  await field(page, "Commands 1").fill("true");
  await button(page, "Run").click();
  expect(await finalState(page)).toBe("error");
  await expect(page.getByRole("alert")).toContainText(/kernel/);
  await expect(panel(page, "Steps").getByRole("img", { name: "failed" })).toBeVisible();
  await checkLooks(page, "run-error");

  await link(page, "Overview").click();
  await expect(page.getByText("6 boards, 6 idle")).toBeVisible();
});
