// SPDX-License-Identifier: Apache-2.0
import { Group, NativeSelect, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useAccount, useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Board, Reservation } from "../api/generated";
import { formatRoughly } from "../format/time";
import { ActionButton } from "../ui/buttons";
import { ErrorNotice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Remaining } from "../ui/times";
import { Controls } from "./Controls";
import { boardQueries, pathOf } from "./queries";

const MINUTES = [5, 15, 30, 60, 120, 240, 480];
const EXTENSION_MINUTES = 15;

export function LeasePanel({ board, reservations }: { board: Board; reservations: Reservation[] }) {
  const { name } = useAccount();
  const own = reservations.find(({ owner, state }) => owner === name && state !== "ended");
  const last = reservations.find(({ owner }) => owner === name);
  return own ? <OwnLease reservation={own} /> : <Offer board={board} last={last} />;
}

function Offer({ board, last }: { board: Board; last: Reservation | undefined }) {
  const [minutes, setMinutes] = useState(30);
  const client = useQueryClient();
  const whyNot = useWhyNot();
  const outOfService = (board.maintenance ?? board.quarantine) && whyNot.administer;
  const taking = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/api/boards/{name}/reservations", {
          params: pathOf(board.name),
          body: { minutes },
        }),
      ),
    onSuccess: () => client.invalidateQueries(boardQueries.reservations(board.name)),
  });
  return (
    <Panel title="Your lease" padded>
      <Text c="dimmed">
        A lease gives you the power switch, flashing and the console's keyboard. You go before
        waiting runs. {last?.message && `Your last one has ended: ${last.message}`}
      </Text>
      <Group gap={8}>
        <NativeSelect
          size="xs"
          aria-label="Length"
          data={MINUTES.map((each) => ({ value: String(each), label: formatRoughly(each * 60) }))}
          value={minutes}
          onChange={({ target }) => setMinutes(Number(target.value))}
        />
        <ActionButton
          whyNot={whyNot.create ?? (outOfService ? "The board is out of service." : undefined)}
          loading={taking.isPending}
          onClick={() => taking.mutate()}
        >
          Take a lease
        </ActionButton>
      </Group>
      <ErrorNotice error={taking.error} />
    </Panel>
  );
}

function OwnLease({ reservation }: { reservation: Reservation }) {
  const { id, state, ends_at, message } = reservation;
  const params = { path: { reservation_id: id } };
  const changing = useMutation({
    mutationFn: (change: "extend" | "end") =>
      unwrap(
        change === "end"
          ? api.POST("/api/reservations/{reservation_id}/end", { params })
          : api.POST("/api/reservations/{reservation_id}/extend", {
              params,
              body: { minutes: EXTENSION_MINUTES },
            }),
      ),
  });
  const active = state === "active";
  return (
    <Panel
      title="Your lease"
      note={ends_at && <Remaining until={ends_at} />}
      padded
      actions={
        <>
          {active && (
            <ActionButton variant="default" onClick={() => changing.mutate("extend")}>
              Add {EXTENSION_MINUTES} min
            </ActionButton>
          )}
          <ActionButton variant="default" onClick={() => changing.mutate("end")}>
            {active ? "Give back" : "Stop waiting"}
          </ActionButton>
        </>
      }
    >
      <ErrorNotice error={changing.error} />
      {active ? (
        <Controls reservation={reservation} />
      ) : (
        <Text>{message ?? "Waiting for the worker."}</Text>
      )}
    </Panel>
  );
}
