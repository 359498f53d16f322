// SPDX-License-Identifier: Apache-2.0
import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

export function Empty({ children, action }: { children: ReactNode; action?: ReactNode }) {
  return (
    <Stack align="center" justify="center" flex={1} gap="sm" px="md" py={28}>
      <Text c="dimmed" ta="center" maw={560}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}
