// SPDX-License-Identifier: Apache-2.0
import { Group, NativeSelect, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import type { Invitation, NewUser, User, UserChange } from "../api/generated";
import { formatMoment } from "../format/time";
import { ActionButton } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { type Column, DataTable } from "../ui/DataTable";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Badge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { useAccount } from "./permissions";
import { accountQueries } from "./queries";
import { ShownOnce } from "./ShownOnce";

type Role = NewUser["role"];

export function PeoplePage() {
  const me = useAccount();
  const users = useQuery(accountQueries.users());
  const [invitation, setInvitation] = useState<Invitation>();

  async function show(made: Invitation) {
    setInvitation(made);
    await users.refetch();
  }
  const adding = useMutation({
    mutationFn: (body: NewUser) => unwrap(api.POST("/api/users", { body })).then(show),
  });
  const changing = useMutation({
    mutationFn: ({ name, ...body }: UserChange & { name: string }) =>
      unwrap(api.PATCH("/api/users/{name}", { params: { path: { name } }, body })),
    onSuccess: () => users.refetch(),
  });
  const reset = (name: string) =>
    unwrap(api.POST("/api/users/{name}/reset", { params: { path: { name } } })).then(show);

  function whyFixed({ name, built_in }: User): string | undefined {
    if (built_in) return "The built-in admin stays an admin, to let you back in.";
    return name === me.name ? "Only another admin can change your account." : undefined;
  }

  const columns: Column<User>[] = [
    { header: "Name", cell: ({ name }) => name, sortBy: ({ name }) => name },
    {
      header: "Role",
      sortBy: ({ role }) => role,
      cell: (user) =>
        whyFixed(user) ? (
          <span title={whyFixed(user)}>{user.role}</span>
        ) : (
          <RoleSelect
            label={`Role of ${user.name}`}
            value={user.role}
            onChange={(role) => changing.mutate({ name: user.name, role })}
          />
        ),
    },
    { header: "State", cell: (user) => <UserState user={user} /> },
    {
      header: "Actions",
      narrow: true,
      cell: (user) => (
        <Group gap={6} wrap="nowrap">
          <ConfirmButton
            label="Reset password"
            question={`Reset the password of ${user.name}?`}
            consequence="Their password, sessions and API tokens stop working. You get a link at which they choose a new password."
            whyNot={user.disabled ? "Enable the account first." : undefined}
            action={() => reset(user.name)}
          />
          <ActionButton
            variant="default"
            whyNot={whyFixed(user)}
            onClick={() => changing.mutate({ name: user.name, disabled: !user.disabled })}
          >
            {user.disabled ? "Enable" : "Disable"}
          </ActionButton>
        </Group>
      ),
    },
  ];

  return (
    <Page
      title="People"
      summary="Viewers look, members run and change their own work, and admins do anything."
      actions={
        <AddPerson
          pending={adding.isPending}
          add={(user, onSuccess) => adding.mutate(user, { onSuccess })}
        />
      }
    >
      <ErrorNotice error={adding.error} />
      <ErrorNotice error={changing.error} />
      {invitation && (
        <ShownOnce
          advice={`Give ${invitation.name} this link, which works until ${formatMoment(invitation.expires_at)}.`}
          secret={location.origin + invitation.path}
        />
      )}
      <Panel>
        <Loaded query={users}>
          {(rows) => (
            <DataTable label="People" rows={rows} columns={columns} rowKey={({ name }) => name} />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

type AddProps = { pending: boolean; add: (user: NewUser, onSuccess: () => void) => void };

function AddPerson({ pending, add }: AddProps) {
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("member");
  return (
    <Form onSubmit={() => add({ name: name.trim(), role }, () => setName(""))}>
      <Group gap={8}>
        <TextInput
          size="xs"
          aria-label="Name"
          placeholder="Name to sign in with"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <RoleSelect label="Role" value={role} onChange={setRole} />
        <ActionButton
          type="submit"
          loading={pending}
          whyNot={name.trim() ? undefined : "Name the person first."}
        >
          Invite
        </ActionButton>
      </Group>
    </Form>
  );
}

type RoleProps = { label: string; value: string; onChange: (role: Role) => void };

function RoleSelect({ label, value, onChange }: RoleProps) {
  return (
    <NativeSelect
      size="xs"
      w={110}
      aria-label={label}
      data={["viewer", "member", "admin"] satisfies Role[]}
      value={value}
      onChange={(event) => onChange(event.target.value as Role)}
    />
  );
}

function UserState({ user }: { user: User }) {
  if (user.disabled) return <Badge tone="bad">disabled</Badge>;
  if (user.built_in) return <Badge tone="muted">built in</Badge>;
  return user.has_password ? <Badge tone="good">active</Badge> : <Badge tone="warn">invited</Badge>;
}
