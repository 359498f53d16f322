// SPDX-License-Identifier: Apache-2.0
import { Group } from "@mantine/core";
import { CopyIcon } from "../ui/copying";
import { Notice } from "../ui/Notice";

export function ShownOnce({ advice, secret }: { advice: string; secret: string }) {
  return (
    <Notice tone="good" title={`${advice} It is shown only once.`}>
      <Group gap={4}>
        <code>{secret}</code>
        <CopyIcon text={secret} label="Copy it" />
      </Group>
    </Notice>
  );
}
