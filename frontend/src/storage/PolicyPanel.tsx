// SPDX-License-Identifier: Apache-2.0
import { useQueryClient } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { Policy } from "../api/generated";
import { formatBytes, formatCount } from "../format/units";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Empty } from "../ui/Empty";
import { Facts } from "../ui/Facts";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { storageQueries } from "./queries";

export function PolicyPanel({ policy }: { policy: Policy | null }) {
  const queryClient = useQueryClient();
  if (!policy) {
    return (
      <Panel title="Standing policy">
        <Empty>
          There is none, so nothing goes by itself. Preview some rules below to set one.
        </Empty>
      </Panel>
    );
  }
  async function end() {
    await unwrap(api.DELETE("/api/cleanup/policy"));
    await queryClient.invalidateQueries(storageQueries.storage());
  }
  const { rules, last_removed_at, last_freed_bytes } = policy;
  const { older_than_days, quota_bytes, audit_days } = rules;
  const last = last_removed_at && (
    <>
      {formatBytes(last_freed_bytes ?? 0)}, <Moment at={last_removed_at} />
    </>
  );
  return (
    <Panel
      title="Standing policy"
      note="It takes nothing under a day old"
      actions={
        <ConfirmButton
          label="End policy"
          question="End the standing policy?"
          consequence="Nothing will be removed until an admin cleans up."
          action={end}
        />
      }
    >
      <Facts
        facts={[
          ["Older than", older_than_days === null ? "No limit" : `${older_than_days} days`],
          ["Quota", quota_bytes === null ? "None" : formatBytes(quota_bytes)],
          ["Audit entries stay", formatCount(audit_days, "day")],
          ["Last removed", last ?? "Nothing yet"],
        ]}
      />
    </Panel>
  );
}
