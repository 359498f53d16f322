// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { formatBytes, formatCount } from "../format/units";
import { Notice } from "../ui/Notice";
import { Moment } from "../ui/times";
import { storageQueries } from "./queries";

type Props = { campaignId: number; attemptId?: number };

/** Says what clean-up took from a campaign, or from one attempt of it. Else it shows nothing. */
export function RemovedNotice({ campaignId, attemptId }: Props) {
  const { data } = useQuery(storageQueries.removed(campaignId, attemptId));
  const last = data?.items[0];
  if (!last) return null;
  const named = attemptId && data.items.length === data.total;
  const what = named
    ? data.items.map(({ name, size }) => `${name} (${formatBytes(size)})`).join(", ")
    : `${formatCount(data.total, "file")} of ${attemptId ? "this attempt" : "its runs"}`;
  return (
    <Notice tone="muted" title="Cleaned up">
      Clean-up removed {what} on <Moment at={last.removed_at} />. The metrics and the summary are
      whole.
    </Notice>
  );
}
