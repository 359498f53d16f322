// SPDX-License-Identifier: Apache-2.0
import type { Report } from "../api/generated";
import { Badge } from "../ui/labels";

export function ReportBadge({ report: { outdated, imported_from } }: { report: Report }) {
  if (outdated) return <Badge tone="warn">newer data</Badge>;
  return imported_from === null ? (
    <Badge tone="good">up to date</Badge>
  ) : (
    <Badge tone="muted">imported</Badge>
  );
}
