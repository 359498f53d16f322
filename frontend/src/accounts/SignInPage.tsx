// SPDX-License-Identifier: Apache-2.0
import { Button, Group, Stack, Text, TextInput, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useLocation, useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { api, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { Brand } from "../shell/Brand";
import { ThemeSwitch } from "../shell/ThemeSwitch";
import { ErrorNotice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { secretIn } from "./secret";

export function SignInPage() {
  useDocumentTitle("Sign in · Boardyard");
  const { next } = useSearch({ from: "/sign-in" });
  const linkSecret = useLocation({ select: (location) => location.hash });
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const [pasted, setPasted] = useState("");
  const { mutate: signIn, ...signing } = useMutation({
    mutationFn: (secret: string) => unwrap(api.POST("/api/session", { body: { secret } })),
    onSuccess: (account) => {
      queryClient.setQueryData(queries.account().queryKey, account);
      return navigate({ href: next ?? "/", replace: true });
    },
  });

  useEffect(() => {
    if (!linkSecret) return;
    // The secret leaves the address bar and the history before it is used.
    void navigate({ to: "/sign-in", search: { next }, replace: true }).then(() =>
      signIn(linkSecret),
    );
  }, [linkSecret, next, navigate, signIn]);

  return (
    <Stack component="main" maw={420} mx="auto" px="md" pt="18vh" gap="sm">
      <Group justify="space-between">
        <Brand />
        <ThemeSwitch />
      </Group>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn(secretIn(pasted));
        }}
      >
        <Panel padded>
          <Title order={1} size={18}>
            Sign in
          </Title>
          <Text c="dimmed">
            On the lab's machine, <code>boardyard sign-in-link</code> prints a link. Open it, or
            paste it here.
          </Text>
          <TextInput
            type="password"
            label="Sign-in link or API token"
            autoComplete="off"
            autoFocus
            required
            withAsterisk={false}
            value={pasted}
            onChange={(event) => setPasted(event.target.value)}
          />
          <ErrorNotice error={signing.error} />
          <Button type="submit" size="sm" loading={signing.isPending}>
            Sign in
          </Button>
        </Panel>
      </form>
    </Stack>
  );
}
