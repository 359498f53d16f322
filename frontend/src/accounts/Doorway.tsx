// SPDX-License-Identifier: Apache-2.0
import { Group, Stack, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Account } from "../api/generated";
import { queries } from "../api/queries";
import { Brand } from "../shell/Brand";
import { ThemeSwitch } from "../shell/ThemeSwitch";
import { Form } from "../ui/Form";
import { Panel } from "../ui/Panel";

type Props = { title: string; onSubmit: () => void; children: ReactNode };

/** The frame of a page for someone who is not signed in yet. */
export function Doorway({ title, onSubmit, children }: Props) {
  useDocumentTitle(`${title} · Boardyard`);
  return (
    <Stack component="main" maw={420} mx="auto" px="md" pt="18vh" gap="sm">
      <Group justify="space-between">
        <Brand />
        <ThemeSwitch />
      </Group>
      <Form onSubmit={onSubmit}>
        <Panel padded>
          <Title order={1} size={18}>
            {title}
          </Title>
          {children}
        </Panel>
      </Form>
    </Stack>
  );
}

/** Opens the console as an account that has just signed in. */
export function useEnter(href = "/") {
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  return (account: Account) => {
    queryClient.setQueryData(queries.account().queryKey, account);
    return navigate({ href, replace: true });
  };
}
