// SPDX-License-Identifier: Apache-2.0
import { button, cells, checkLooks, field } from "./harness/pages";
import { expect, test } from "./harness/test";

const SECRET = "Sign-in link or API token";

test.describe("signed out", () => {
  test.use({ signedIn: false });
  test.beforeEach(({ expectedErrors }) => void expectedErrors.push(/status of 401/));

  test("a page asks for a link, and then opens", async ({ page, lab }) => {
    await page.goto("/campaigns?page=1");
    await expect(page.getByText("boardyard sign-in-link")).toBeVisible();
    await page.getByLabel(SECRET).fill("not a secret");
    await button(page, "Sign in").click();
    await expect(page.getByRole("alert")).toContainText(/wrong or has expired.*Request \w{12}/);
    await checkLooks(page, "sign-in");

    await page.getByLabel(SECRET).fill(` ${lab.link} `);
    await button(page, "Sign in").click();
    await expect(page).toHaveURL("/campaigns?page=1");

    await page.getByRole("button", { name: "Account" }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
    expect((await page.request.get("/api/boards")).status()).toBe(401);
  });

  test("a wrong link is explained, and leaves the address bar", async ({ page }) => {
    await page.goto("/sign-in#wrong");
    await expect(page.getByRole("alert")).toContainText("wrong or has expired");
    await expect(page).toHaveURL("/sign-in");
  });
});

test("a token is shown once, and works until it is revoked", async ({ page, expectedErrors }) => {
  await page.goto("/tokens");
  await button(page, "Create token").focus();
  await expect(page.getByRole("tooltip")).toHaveText("Name the token first.");
  await field(page, "Token name").fill("laptop");
  await button(page, "Create token").click();
  const secret = await page.getByRole("note").getByRole("code").innerText();
  await checkLooks(page, "tokens");

  await page.context().clearCookies();
  expectedErrors.push(/status of 401/);
  await page.reload();
  await page.getByLabel(SECRET).fill(secret);
  await button(page, "Sign in").click();
  await expect(cells(page, "API tokens", "laptop")).toHaveCount(3);
  await expect(page.getByText(secret)).toHaveCount(0);

  await button(page, "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  // This browser signed in with the token, and so is signed out with it.
  await expect(page).toHaveURL("/sign-in?next=%2Ftokens");
  const headers = { Authorization: `Bearer ${secret}` };
  expect((await page.request.get("/api/boards", { headers })).status()).toBe(401);
});
