// SPDX-License-Identifier: Apache-2.0
import { Button, Menu, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Link, useNavigate, useRouteContext } from "@tanstack/react-router";
import { ChevronDown, KeyRound, LogOut } from "lucide-react";
import { api, unwrap } from "../api/client";
import { describeError } from "../api/errors";

export function AccountMenu() {
  const account = useRouteContext({ from: "/lab", select: (context) => context.account });
  const queryClient = useQueryClient();
  const navigate = useNavigate();
  const signOut = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/session")),
    onSuccess: async () => {
      await navigate({ to: "/sign-in" });
      queryClient.clear();
    },
  });
  return (
    <Menu position="bottom-end" width={200}>
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          aria-label={`Account: ${account.name}`}
          rightSection={<ChevronDown />}
        >
          {account.name}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item component={Link} to="/tokens" leftSection={<KeyRound />}>
          API tokens
        </Menu.Item>
        <Menu.Item
          leftSection={<LogOut />}
          closeMenuOnClick={false}
          onClick={() => signOut.mutate()}
        >
          Sign out
        </Menu.Item>
        {signOut.error && (
          <Text role="alert" c="var(--bad)" size="xs" p="xs">
            {describeError(signOut.error).message}
          </Text>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
