// SPDX-License-Identifier: Apache-2.0
import { Group } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import { problemsOf } from "../api/errors";
import type { OpenSession } from "../api/generated";
import { queries } from "../api/queries";
import { messageAt } from "../forms/problems";
import { ActionButton } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { type Column, DataTable } from "../ui/DataTable";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Tag } from "../ui/labels";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { PasswordField, useNewPassword } from "./passwords";
import { useAccount } from "./permissions";
import { accountQueries } from "./queries";
import { TokenPanel } from "./TokenPanel";

export function AccountPage() {
  const { name, role } = useAccount();
  return (
    <Page title="Your account" summary={`You are ${name}, and your role is ${role}.`}>
      <Columns>
        <PasswordPanel />
        <SessionPanel />
      </Columns>
      <TokenPanel
        title="API tokens"
        note="A token lets a script act as you"
        noun="Token"
        example="laptop"
        advice={(name) => `Copy the token ${name} now.`}
        consequence="Every script and browser that signed in with it loses access at once."
        tokens={useQuery(queries.tokens())}
        create={(name) => unwrap(api.POST("/api/tokens", { body: { name } }))}
        revoke={(token_id) =>
          unwrap(api.DELETE("/api/tokens/{token_id}", { params: { path: { token_id } } }))
        }
      />
    </Page>
  );
}

function PasswordPanel() {
  const { has_password } = useAccount();
  const queryClient = useQueryClient();
  const [current, setCurrent] = useState("");
  const { password, whyNot, fields, clear } = useNewPassword();
  const changing = useMutation({
    mutationFn: () => unwrap(api.PUT("/api/password", { body: { current, new: password } })),
    onSuccess: () => {
      setCurrent("");
      clear();
      return queryClient.invalidateQueries();
    },
  });
  const wrongCurrent = messageAt(problemsOf(changing.error), ["current"]);
  return (
    <Form onSubmit={changing.mutate}>
      <Panel padded title="Password" note="A new one ends your other sessions">
        {has_password && (
          <PasswordField
            label="Current password"
            autoComplete="current-password"
            error={wrongCurrent}
            value={current}
            onChange={setCurrent}
          />
        )}
        {fields}
        {!wrongCurrent && <ErrorNotice error={changing.error} />}
        {changing.isSuccess && <Notice tone="good">Your new password is saved.</Notice>}
        <Group justify="flex-end">
          <ActionButton type="submit" loading={changing.isPending} whyNot={whyNot}>
            Save password
          </ActionButton>
        </Group>
      </Panel>
    </Form>
  );
}

function SessionPanel() {
  const sessions = useQuery(accountQueries.sessions());
  async function end(token_id: number) {
    await unwrap(api.DELETE("/api/sessions/{token_id}", { params: { path: { token_id } } }));
    await sessions.refetch();
  }
  const columns: Column<OpenSession>[] = [
    {
      header: "Browser",
      cell: ({ name, current }) => (
        <>
          {name} {current && <Tag>this one</Tag>}
        </>
      ),
    },
    { header: "Signed in", cell: ({ created_at }) => <Moment at={created_at} /> },
    {
      header: "Action",
      numeric: true,
      cell: ({ id, name }) => (
        <ConfirmButton
          label="End"
          question={`End the session of ${name}?`}
          consequence="That browser is signed out at once."
          action={() => end(id)}
        />
      ),
    },
  ];
  return (
    <Panel title="Sessions" note="Each lasts 30 days">
      <Loaded query={sessions}>
        {(rows) => (
          <DataTable label="Sessions" rows={rows} columns={columns} rowKey={({ id }) => id} />
        )}
      </Loaded>
    </Panel>
  );
}
