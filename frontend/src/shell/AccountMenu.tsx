// SPDX-License-Identifier: Apache-2.0
import { Button, Menu, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { ChevronDown, Database, LogOut, ScrollText, Server, UserRound, Users } from "lucide-react";
import { useAccount } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import { describeError } from "../api/errors";

export function AccountMenu() {
  const account = useAccount();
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
        <Menu.Item component={Link} to="/account" leftSection={<UserRound />}>
          Your account
        </Menu.Item>
        {account.role === "admin" && (
          <>
            <Menu.Divider />
            <Menu.Item component={Link} to="/admin/people" leftSection={<Users />}>
              People
            </Menu.Item>
            <Menu.Item component={Link} to="/admin/worker-tokens" leftSection={<Server />}>
              Worker tokens
            </Menu.Item>
            <Menu.Item component={Link} to="/admin/storage" leftSection={<Database />}>
              Storage
            </Menu.Item>
            <Menu.Item component={Link} to="/admin/audit" leftSection={<ScrollText />}>
              Audit log
            </Menu.Item>
            <Menu.Divider />
          </>
        )}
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
