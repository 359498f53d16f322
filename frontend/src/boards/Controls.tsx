// SPDX-License-Identifier: Apache-2.0
import { Group, NativeSelect, Text } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import type { NewCommand, Reservation } from "../api/generated";
import { queries } from "../api/queries";
import { ActionButton } from "../ui/buttons";
import { Badge } from "../ui/labels";
import { ErrorNotice, Notice } from "../ui/Notice";
import { boardQueries } from "./queries";

export function Controls({ reservation }: { reservation: Reservation }) {
  const { id, board, pending, powered, steps } = reservation;
  const names = [...new Set(useQuery(queries.images()).data?.map(({ name }) => name))];
  const [chosen, choose] = useState<string>();
  const image = chosen ?? names[0];
  const client = useQueryClient();
  const commanding = useMutation({
    mutationFn: (body: NewCommand) =>
      unwrap(
        api.POST("/api/reservations/{reservation_id}/commands", {
          params: { path: { reservation_id: id } },
          body,
        }),
      ),
    onSuccess: () => client.invalidateQueries(boardQueries.reservations(board)),
  });
  const doing = commanding.isPending ? commanding.variables.action : pending;
  const button = (label: string, command: NewCommand) => (
    <ActionButton
      variant="default"
      loading={doing === command.action}
      whyNot={doing && doing !== command.action ? "Another command is under way." : undefined}
      onClick={() => commanding.mutate(command)}
    >
      {label}
    </ActionButton>
  );
  const last = steps.at(-1);
  return (
    <>
      <Group gap={8}>
        {button("Power on", { action: "on" })}
        {button("Power off", { action: "off" })}
        {button("Cycle", { action: "cycle" })}
        {powered !== null && (
          <Badge tone={powered ? "good" : "muted"}>{powered ? "on" : "off"}</Badge>
        )}
      </Group>
      <Group gap={8} wrap="nowrap">
        <NativeSelect
          size="xs"
          flex={1}
          aria-label="Image"
          data={names}
          value={image}
          onChange={({ target }) => choose(target.value)}
        />
        {button("Flash and boot", { action: "flash", image })}
      </Group>
      <ErrorNotice error={commanding.error} />
      {last?.state === "failed" ? (
        <Notice tone="bad" title={`${last.name} failed`}>
          {last.detail.split("\n")[0]}
        </Notice>
      ) : (
        last && (
          <Text c="dimmed">
            {last.name}: {last.state}. {last.detail}
          </Text>
        )
      )}
    </>
  );
}
