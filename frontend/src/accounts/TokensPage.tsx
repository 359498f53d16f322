// SPDX-License-Identifier: Apache-2.0
import { Group, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import type { Token } from "../api/generated";
import { queries } from "../api/queries";
import { ActionButton } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { CopyIcon } from "../ui/copying";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";

export function TokensPage() {
  const tokens = useQuery(queries.tokens());
  const [name, setName] = useState("");
  const creating = useMutation({
    mutationFn: () => unwrap(api.POST("/api/tokens", { body: { name } })),
    gcTime: 0,
    onSuccess: () => {
      setName("");
      return tokens.refetch();
    },
  });
  const issued = creating.data;

  async function revoke(token_id: number) {
    await unwrap(api.DELETE("/api/tokens/{token_id}", { params: { path: { token_id } } }));
    if (token_id === issued?.id) creating.reset();
    await tokens.refetch();
  }

  const columns: Column<Token>[] = [
    { header: "Name", cell: (token) => token.name, sortBy: (token) => token.name },
    { header: "Created", cell: (token) => <Moment at={token.created_at} /> },
    {
      header: "Action",
      numeric: true,
      cell: (token) => (
        <ConfirmButton
          label="Revoke"
          question={`Revoke ${token.name}?`}
          consequence="Every script and browser that signed in with it loses access at once."
          action={() => revoke(token.id)}
        />
      ),
    },
  ];

  const form = (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        creating.mutate();
      }}
    >
      <Group gap={8}>
        <TextInput
          size="xs"
          w={240}
          aria-label="Token name"
          placeholder="Name, such as laptop"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <ActionButton
          type="submit"
          loading={creating.isPending}
          whyNot={name.trim() ? undefined : "Name the token first."}
        >
          Create token
        </ActionButton>
      </Group>
    </form>
  );

  return (
    <Page title="API tokens" summary="A token lets a script act as you." actions={form}>
      <ErrorNotice error={creating.error} />
      {issued && (
        <Notice tone="good" title={`Copy the token ${issued.name} now. It is shown only once.`}>
          <Group gap={4}>
            <code>{issued.secret}</code>
            <CopyIcon text={issued.secret} label="Copy the token" />
          </Group>
        </Notice>
      )}
      <Panel>
        <Loaded query={tokens}>
          {(rows) => (
            <DataTable
              label="API tokens"
              rows={rows}
              columns={columns}
              rowKey={(token) => token.id}
              empty={<Empty>You have no tokens. Name one above to create it.</Empty>}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
