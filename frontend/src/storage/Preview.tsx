// SPDX-License-Identifier: Apache-2.0
import { Group, Stack, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { CleanupPreview, Removal } from "../api/generated";
import { formatBytes, formatCount } from "../format/units";
import { type Column, DataTable } from "../ui/DataTable";
import { Notice } from "../ui/Notice";
import { Moment } from "../ui/times";

const WHAT: Record<Removal["kind"], string> = {
  campaign: "A campaign's logs, traces and files",
  import: "An imported trace, with its original",
  recording: "An imported recording, with its original",
  board: "A board's logs and traces of one day",
  image: "An image",
};

const PAGES = {
  campaign: "/campaigns/$id",
  import: "/traces/$id",
  recording: "/recordings/$id",
} as const;

const KEPT: Record<string, string> = {
  schedule: "for schedules",
  rerun: "for reruns",
  report: "for reports",
};

const COLUMNS: Column<Removal>[] = [
  { header: "Name", cell: (removal) => <RemovalLink {...removal} /> },
  { header: "What goes", cell: ({ kind }) => WHAT[kind] },
  { header: "Last used", cell: ({ used_at }) => <Moment at={used_at} /> },
  { header: "By", cell: ({ rule }) => rule },
  { header: "Files", numeric: true, cell: ({ files }) => files },
  {
    header: "Frees",
    numeric: true,
    cell: ({ freed_bytes }) => formatBytes(freed_bytes),
    sortBy: ({ freed_bytes }) => freed_bytes,
  },
];

/** Its children are what can be done about it. */
export function Preview({ preview, children }: { preview: CleanupPreview; children: ReactNode }) {
  const { removals, freed_bytes, stored_bytes, unused_uploads, audit_entries, rules } = preview;
  const left = stored_bytes - freed_bytes - preview.later_bytes;
  const kept = Object.entries(preview.kept_bytes).map(
    ([why, size]) => `${formatBytes(size)} ${KEPT[why] ?? why}`,
  );
  return (
    <>
      <Stack px={14} pb={14} gap={8}>
        <Group gap={8}>
          <Text flex={1} miw={260}>
            <strong>
              This would free {formatBytes(freed_bytes)} of {formatBytes(stored_bytes)}.
            </strong>{" "}
            {unused_uploads > 0 &&
              `That counts ${formatCount(unused_uploads, "unused upload")}, ${formatBytes(preview.unused_bytes)}. `}
            {audit_entries > 0 && `${audit_entries} of the audit log's entries would go. `}
            {kept.length > 0 && `It keeps ${kept.join(", ")}. `}
            {preview.later_bytes > 0 &&
              `A later clean-up would free ${formatBytes(preview.later_bytes)} of recent uploads.`}
          </Text>
          {children}
        </Group>
        {rules.quota_bytes !== null && left > rules.quota_bytes && (
          <Notice tone="warn">
            What must be kept, {formatBytes(left)}, is more than the quota.
          </Notice>
        )}
      </Stack>
      <DataTable label="What would go" rows={removals} columns={COLUMNS} />
    </>
  );
}

function RemovalLink({ kind, id, name }: Removal) {
  if (kind === "board") return name;
  if (kind === "image") {
    return (
      <Link to="/images/$name/$digest" params={{ name, digest: id }}>
        {name} {id.slice(0, 12)}
      </Link>
    );
  }
  return (
    <Link to={PAGES[kind]} params={{ id: Number(id) }}>
      {name} #{id}
    </Link>
  );
}
