// SPDX-License-Identifier: Apache-2.0
import { Group, Kbd, Modal, SimpleGrid } from "@mantine/core";
import { Facts } from "../ui/Facts";
import { BINDINGS } from "./keys";

const KEY_CAPS: Record<string, string> = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

const GESTURES: [string, string][] = [
  ["Zoom", "Turn the wheel, drag with Ctrl, or drag across the overview"],
  ["Pan", "Drag or scroll with Shift, or drag the time axis or the overview's frame"],
  ["Select", "Drag, or click a phase"],
  ["Adjust", "Drag an edge of the selection"],
  ["Go to a phase", "Double-click it"],
  ["See it all", "Double-click the trace"],
  ["Scroll the lanes", "Turn the wheel over their axes"],
];

export function KeyCaps({ keys }: { keys: string[] }) {
  return (
    <Group gap={4}>
      {keys.map((key) => (
        <Kbd key={key} size="xs">
          {KEY_CAPS[key] ?? key}
        </Kbd>
      ))}
    </Group>
  );
}

export function KeyHelp({ opened, onClose }: { opened: boolean; onClose: () => void }) {
  return (
    <Modal
      opened={opened}
      onClose={onClose}
      size={820}
      title="Getting around a trace"
      closeButtonProps={{ "aria-label": "Close" }}
      styles={{ body: { padding: "0 2px 6px" } }}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing={0} style={{ alignItems: "start" }}>
        <Facts
          facts={BINDINGS.map(({ does, keys }) => [does, <KeyCaps key={does} keys={keys} />])}
        />
        <Facts facts={GESTURES} />
      </SimpleGrid>
    </Modal>
  );
}
