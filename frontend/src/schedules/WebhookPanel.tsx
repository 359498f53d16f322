// SPDX-License-Identifier: Apache-2.0
import { Group, Stack, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import type { Delivery } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { type Column, DataTable } from "../ui/DataTable";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Badge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { scheduleQueries } from "./queries";

const COLUMNS: Column<Delivery>[] = [
  { header: "Made", cell: ({ created_at }) => <Moment at={created_at} /> },
  { header: "About", cell: ({ schedule, event }) => (schedule ? `${schedule} ${event}` : event) },
  { header: "State", cell: (delivery) => <DeliveryBadge {...delivery} /> },
  { header: "Last error", cell: ({ error }) => error },
  { header: "Next try", cell: ({ next_try_at }) => next_try_at && <Moment at={next_try_at} /> },
  { header: "Tries", numeric: true, cell: ({ tries }) => tries },
];

function DeliveryBadge({ delivered_at, next_try_at }: Delivery) {
  if (delivered_at) return <Badge tone="good">delivered</Badge>;
  return next_try_at ? <Badge tone="warn">waiting</Badge> : <Badge tone="bad">not delivered</Badge>;
}

export function WebhookPanel() {
  return (
    <Panel title="Webhook" note="It is sent each regression and failure. Only admins see this.">
      <Loaded query={useQuery(scheduleQueries.webhook())}>
        {({ url, deliveries }) => (
          <>
            <UrlForm key={url} saved={url} />
            <DataTable
              label="Deliveries"
              rows={deliveries}
              columns={COLUMNS}
              rowKey={({ id }) => id}
            />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function UrlForm({ saved }: { saved: string | null }) {
  const [url, setUrl] = useState(saved ?? "");
  const saving = useMutation({
    mutationFn: () => unwrap(api.PUT("/api/webhook", { body: { url } })),
  });
  const testing = useMutation({ mutationFn: () => unwrap(api.POST("/api/webhook/test")) });
  const edited = url.trim() !== (saved ?? "");
  return (
    <Form onSubmit={saving.mutate}>
      <Stack p={14}>
        <ErrorNotice error={saving.error ?? testing.error} />
        <Group gap={8}>
          <TextInput
            size="xs"
            flex={1}
            miw={240}
            aria-label="Webhook URL"
            placeholder="None is set. Give an http or https URL."
            autoComplete="off"
            value={url}
            onChange={(event) => setUrl(event.target.value)}
          />
          <ActionButton
            type="submit"
            loading={saving.isPending}
            whyNot={edited ? undefined : "Give a new URL first."}
          >
            Save
          </ActionButton>
          <ActionButton
            variant="default"
            loading={testing.isPending}
            whyNot={saved && !edited ? undefined : "Save a URL first."}
            onClick={() => testing.mutate()}
          >
            Send a test
          </ActionButton>
          <ConfirmButton
            label="Remove"
            question="Remove the webhook?"
            consequence="Alerts that are waiting are given up. Flags still show in the console."
            whyNot={saved ? undefined : "None is set."}
            action={() => unwrap(api.DELETE("/api/webhook"))}
          />
        </Group>
      </Stack>
    </Form>
  );
}
