// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import { ButtonLink } from "../ui/buttons";
import { Empty } from "../ui/Empty";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";

export function NotFound({ reason = "There is no page at this address." }: { reason?: string }) {
  return (
    <Page title="Not found">
      <Panel>
        <Empty action={<ButtonLink to="/">Go to the overview</ButtonLink>}>{reason}</Empty>
      </Panel>
    </Page>
  );
}

/** Reloading also mends a page whose scripts were replaced by a newer build. */
export function Crashed({ error }: { error: unknown }) {
  return (
    <Box p="lg">
      <ErrorNotice error={error} onRetry={() => location.reload()} />
    </Box>
  );
}
