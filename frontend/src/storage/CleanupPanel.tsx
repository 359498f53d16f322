// SPDX-License-Identifier: Apache-2.0
import { Button, Group, NumberInput, Stack } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import type { Cleanup, CleanupPreview } from "../api/generated";
import { formatBytes } from "../format/units";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Form } from "../ui/Form";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Preview } from "./Preview";
import { storageQueries } from "./queries";

type Rules = CleanupPreview["rules"];
type Typed = number | string;

const GIB = 2 ** 30;

const given = (typed: Typed, unit = 1) => (typed === "" ? null : Number(typed) * unit);

export function CleanupPanel({ initial }: { initial?: Rules }) {
  const [days, setDays] = useState<Typed>(initial?.older_than_days ?? "");
  const [quota, setQuota] = useState<Typed>(
    initial?.quota_bytes == null ? "" : initial.quota_bytes / GIB,
  );
  const [auditDays, setAuditDays] = useState<Typed>(initial?.audit_days ?? 365);
  const [done, setDone] = useState<Cleanup>();
  const queryClient = useQueryClient();
  const previewing = useMutation({
    mutationFn: () => {
      const quotaBytes = given(quota, GIB);
      const body = {
        older_than_days: given(days),
        quota_bytes: quotaBytes && Math.round(quotaBytes),
        audit_days: given(auditDays) ?? undefined,
      };
      return unwrap(api.POST("/api/cleanup/preview", { body }));
    },
    onMutate: () => setDone(undefined),
  });
  const preview = previewing.data;

  async function apply({ id }: CleanupPreview) {
    setDone(await unwrap(api.POST("/api/cleanup", { body: { preview_id: id } })));
    await queryClient.invalidateQueries(storageQueries.storage());
    previewing.reset();
  }

  async function makeStanding({ rules }: CleanupPreview) {
    await unwrap(api.PUT("/api/cleanup/policy", { body: rules }));
    await queryClient.invalidateQueries(storageQueries.storage());
    previewing.reset();
  }

  // A preview of other rules than those in the fields would mislead.
  const field = (value: Typed, set: (value: Typed) => void) => ({
    value,
    onChange: (typed: Typed) => {
      set(typed);
      previewing.reset();
    },
    size: "xs",
    w: 190,
    allowNegative: false,
    hideControls: true,
  });
  return (
    <Panel
      title="Clean up"
      note="It keeps what is unfinished, pinned, or needed by a report, a schedule or a rerun"
    >
      <Form onSubmit={previewing.mutate}>
        <Stack p={14}>
          <Group gap={8} align="flex-end">
            <NumberInput
              label="Older than, in days"
              placeholder="No limit"
              {...field(days, setDays)}
            />
            <NumberInput label="Quota, in GiB" placeholder="None" {...field(quota, setQuota)} />
            <NumberInput
              label="Audit entries stay, in days"
              placeholder="365"
              allowDecimal={false}
              {...field(auditDays, setAuditDays)}
            />
            <Button type="submit" loading={previewing.isPending}>
              Preview
            </Button>
          </Group>
          <ErrorNotice error={previewing.error} />
          {done && (
            <Notice tone="good" title="Cleaned up">
              {formatBytes(done.freed_bytes)} came back.
            </Notice>
          )}
        </Stack>
      </Form>
      {preview && (
        <Preview preview={preview}>
          <ConfirmButton
            label="Set as policy"
            question="Apply these rules from now on?"
            consequence="The lab will apply them now and every ten minutes, to whatever is over a day old. Only a backup brings files back."
            action={() => makeStanding(preview)}
          />
          <ConfirmButton
            label="Remove these"
            question={`Remove ${formatBytes(preview.freed_bytes)}?`}
            consequence="Only what the preview shows goes, less anything pinned since. Only a backup brings it back."
            whyNot={isEmpty(preview) ? "Nothing would go." : undefined}
            action={() => apply(preview)}
          />
        </Preview>
      )}
    </Panel>
  );
}

function isEmpty({ removals, unused_uploads, audit_entries }: Cleanup): boolean {
  return removals.length + unused_uploads + audit_entries === 0;
}
