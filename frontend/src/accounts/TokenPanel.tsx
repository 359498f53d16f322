// SPDX-License-Identifier: Apache-2.0
import { Box, Group, TextInput } from "@mantine/core";
import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { IssuedToken, Token } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { ShownOnce } from "./ShownOnce";

type Props = {
  title: string;
  note: string;
  /** What a token's name names. */
  noun: "Token" | "Host";
  example: string;
  advice: (name: string) => string;
  consequence: string;
  tokens: UseQueryResult<Token[]>;
  create: (name: string) => Promise<IssuedToken>;
  revoke: (id: number) => Promise<unknown>;
};

export function TokenPanel({ title, note, noun, tokens, ...props }: Props) {
  const [name, setName] = useState("");
  const creating = useMutation({
    mutationFn: () => props.create(name.trim()),
    gcTime: 0,
    onSuccess: () => {
      setName("");
      return tokens.refetch();
    },
  });
  const issued = creating.data;

  async function revoke(id: number) {
    await props.revoke(id);
    if (id === issued?.id) creating.reset();
    await tokens.refetch();
  }

  const columns: Column<Token>[] = [
    { header: noun, cell: (token) => token.name, sortBy: (token) => token.name },
    { header: "Created", cell: (token) => <Moment at={token.created_at} /> },
    {
      header: "Action",
      numeric: true,
      cell: (token) => (
        <ConfirmButton
          label="Revoke"
          question={`Revoke ${token.name}?`}
          consequence={props.consequence}
          action={() => revoke(token.id)}
        />
      ),
    },
  ];

  const form = (
    <Form onSubmit={creating.mutate}>
      <Group gap={8}>
        <TextInput
          size="xs"
          w={240}
          aria-label={`${noun} name`}
          placeholder={`${noun} name, such as ${props.example}`}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <ActionButton
          type="submit"
          loading={creating.isPending}
          whyNot={name.trim() ? undefined : `Name the ${noun.toLowerCase()} first.`}
        >
          Create token
        </ActionButton>
      </Group>
    </Form>
  );

  return (
    <Panel title={title} note={note} actions={form}>
      {(issued || creating.error) && (
        <Box p={14}>
          <ErrorNotice error={creating.error} />
          {issued && <ShownOnce advice={props.advice(issued.name)} secret={issued.secret} />}
        </Box>
      )}
      <Loaded query={tokens}>
        {(rows) => (
          <DataTable
            label={title}
            rows={rows}
            columns={columns}
            rowKey={(token) => token.id}
            empty={<Empty>There are none yet. Give a name above to create one.</Empty>}
          />
        )}
      </Loaded>
    </Panel>
  );
}
