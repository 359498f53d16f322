// SPDX-License-Identifier: Apache-2.0
import { Group, Pagination, Text } from "@mantine/core";
import { PAGE_SIZE } from "../api/queries";
import { formatCount } from "../format/units";

type Props = { page: number; total: number; onChange: (page: number) => void };

export function Pager({ page, total, onChange }: Props) {
  if (total <= PAGE_SIZE && page === 1) return null;
  return (
    <Group justify="space-between" px={14} py={8} style={{ borderTop: "1px solid var(--line)" }}>
      <Text c="dimmed">{formatCount(total, "row")}</Text>
      <Pagination
        size="sm"
        value={page}
        total={Math.max(1, Math.ceil(total / PAGE_SIZE))}
        onChange={onChange}
        getControlProps={(control) => ({ "aria-label": `Go to the ${control} page` })}
      />
    </Group>
  );
}
