// SPDX-License-Identifier: Apache-2.0
import type { Page } from "@playwright/test";
import { button, cells, checkLooks, field } from "./harness/pages";
import { expect, test } from "./harness/test";

const SECRET = "Sign-in link or API token";
const BY_LINK = "Use a link or an API token";
const PASSWORD = "four quite unrelated words";

test.describe("signed out", () => {
  test.use({ signedIn: false });
  test.beforeEach(({ expectedErrors }) => void expectedErrors.push(/status of 401/));

  test("a page asks for a link, and then opens", async ({ page, lab }) => {
    await page.goto("/campaigns?page=1");
    await button(page, BY_LINK).click();
    await expect(page.getByText("boardyard sign-in-link")).toBeVisible();
    await page.getByLabel(SECRET).fill("not a secret");
    await button(page, "Sign in").click();
    await expect(page.getByRole("alert")).toContainText(/wrong or has expired.*Request \w{12}/);
    await checkLooks(page, "sign-in-by-link");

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
  await page.goto("/account");
  await button(page, "Create token").focus();
  await expect(page.getByRole("tooltip")).toHaveText("Name the token first.");
  await field(page, "Token name").fill("laptop");
  await button(page, "Create token").click();
  const secret = await page.getByRole("note").getByRole("code").innerText();
  await checkLooks(page, "tokens");

  await page.context().clearCookies();
  expectedErrors.push(/status of 401/);
  await page.reload();
  await button(page, BY_LINK).click();
  await page.getByLabel(SECRET).fill(secret);
  await button(page, "Sign in").click();
  await expect(cells(page, "API tokens", "laptop")).toHaveCount(3);
  await expect(page.getByText(secret)).toHaveCount(0);

  await button(page, "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  // This browser signed in with the token, and so is signed out with it.
  await expect(page).toHaveURL("/sign-in?next=%2Faccount");
  const headers = { Authorization: `Bearer ${secret}` };
  expect((await page.request.get("/api/boards", { headers })).status()).toBe(401);
});

async function openFromMenu(page: Page, item: string) {
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

async function typeNewPassword(page: Page, password: string) {
  await page.getByLabel("New password", { exact: true }).fill(password);
  await page.getByLabel("New password again").fill(password);
}

test("a person is invited, promoted and disabled, and the log tells of it", async ({
  page: admin,
  browser,
  lab,
}) => {
  await admin.goto("/");
  await openFromMenu(admin, "People");
  await field(admin, "Name").fill("guest");
  await admin.getByLabel("Role", { exact: true }).selectOption("viewer");
  await button(admin, "Invite").click();
  const invitation = await admin.getByRole("note").getByRole("code").innerText();
  await expect(cells(admin, "People", "guest").nth(2)).toHaveText("invited");
  await checkLooks(admin, "people");

  const guest = await (await browser.newContext({ baseURL: lab.url })).newPage();
  await test.step("the link sets a password, once", async () => {
    await guest.goto(invitation);
    await expect(field(guest, "Name")).toHaveValue("guest");
    await typeNewPassword(guest, PASSWORD);
    await checkLooks(guest, "invitation");
    await button(guest, "Save and sign in").click();
    await openFromMenu(guest, "Sign out");
    await expect(guest).toHaveURL("/sign-in");
    await guest.goto(invitation);
    await expect(guest.getByRole("alert")).toContainText("wrong, used or expired");
  });

  await test.step("the password signs in, and can be changed", async () => {
    await guest.goto("/account");
    await field(guest, "Name").fill("guest");
    await guest.getByLabel("Password").fill("a wrong one");
    await button(guest, "Sign in").click();
    await expect(guest.getByRole("alert")).toContainText("name or password is wrong");
    await checkLooks(guest, "sign-in");
    await guest.getByLabel("Password").fill(PASSWORD);
    await button(guest, "Sign in").click();
    await guest.getByLabel("Current password").fill(PASSWORD);
    await typeNewPassword(guest, `${PASSWORD} more`);
    await button(guest, "Save password").click();
    await expect(guest.getByRole("note")).toHaveText("Your new password is saved.");
    await expect(guest.getByRole("table", { name: "Sessions" })).toContainText("this one");
    await checkLooks(guest, "account");
  });

  await test.step("an open page follows the role", async () => {
    await guest.goto("/admin/audit");
    await expect(guest.getByText("Only an admin can open this page.")).toBeVisible();
    await guest.goto("/images");
    await button(guest, "Upload an image").focus();
    await expect(guest.getByRole("tooltip")).toContainText("A viewer can only look");
    await checkLooks(guest, "images-as-viewer");
    await admin.getByLabel("Role of guest").selectOption("member");
    await expect(guest.getByRole("link", { name: "Upload an image" })).toBeVisible();
    await button(cells(admin, "People", "guest"), "Disable").click();
    await expect(guest).toHaveURL("/sign-in?next=%2Fimages");
  });
  await guest.context().close();

  await openFromMenu(admin, "Audit log");
  await expect(cells(admin, "Audit log", "disabled").nth(3)).toHaveText("/api/users/guest");
  await checkLooks(admin, "audit");
  await admin.getByLabel("Filter by person").selectOption("guest");
  await admin.getByLabel("Only refused").check();
  await field(admin, "Search").fill("sign in");
  await expect(admin).toHaveURL(/text=sign/);
  await expect(admin.getByRole("row")).toHaveText([/^When/, /sign in with password.*refused 401/]);
});

test("a worker token is issued for a host, and revoked", async ({ page }) => {
  await page.goto("/admin/worker-tokens");
  await field(page, "Host name").fill("bench-2");
  await button(page, "Create token").click();
  const secret = await page.getByRole("note").getByRole("code").innerText();
  const ask = () =>
    page.request.get("/api/session", { headers: { Authorization: `Bearer ${secret}` } });
  expect(await (await ask()).json()).toMatchObject({ role: "worker" });
  await checkLooks(page, "worker-tokens");

  await button(page, "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await expect(page.getByText("There are none yet.")).toBeVisible();
  expect((await ask()).status()).toBe(401);
});
