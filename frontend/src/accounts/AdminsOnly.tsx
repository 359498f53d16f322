// SPDX-License-Identifier: Apache-2.0
import { Outlet } from "@tanstack/react-router";
import { ButtonLink } from "../ui/buttons";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { useWhyNot } from "./permissions";

/** Stands above every page under /admin. */
export function AdminsOnly() {
  if (!useWhyNot().administer) return <Outlet />;
  return (
    <Page title="For admins">
      <Panel>
        <Empty action={<ButtonLink to="/">Go to the overview</ButtonLink>}>
          Only an admin can open this page.
        </Empty>
      </Panel>
    </Page>
  );
}
