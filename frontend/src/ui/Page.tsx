// SPDX-License-Identifier: Apache-2.0
import { Group, Stack, Text } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import classes from "./ui.module.css";

type Props = {
  title: string;
  /** Links to the pages above this one. */
  trail?: ReactNode;
  status?: ReactNode;
  summary?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
};

export function Page({ title, trail, status, summary, actions, children }: Props) {
  useDocumentTitle(`${title} · Boardyard`);
  return (
    <Stack gap={12}>
      <div className={classes.pageHeader}>
        <div>
          {trail && (
            <nav aria-label="Breadcrumbs" className={classes.trail}>
              {trail}
            </nav>
          )}
          <Group gap="0 10px">
            <h1>{title}</h1>
            {status && <span role="status">{status}</span>}
            {summary && <Text c="dimmed">{summary}</Text>}
          </Group>
        </div>
        <Group gap={8}>{actions}</Group>
      </div>
      {children}
    </Stack>
  );
}
