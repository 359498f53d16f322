// SPDX-License-Identifier: Apache-2.0
import { Button, Checkbox, Divider, Group, Popover, ScrollArea, Stack } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import type { TimelineView } from "./address";
import type { Hideable } from "./lanes";

type Props = {
  lanes: Hideable[];
  hidden: string[];
  fit: boolean;
  onChange: (change: TimelineView) => void;
};

export function LaneMenu({ lanes, hidden, fit, onChange }: Props) {
  const keys = lanes.map(({ key }) => key);
  const shown = keys.filter((key) => !hidden.includes(key));
  const show = (wanted: string[]) =>
    onChange({ hide: keys.filter((key) => !wanted.includes(key)) });
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button variant="default" rightSection={<ChevronDown />}>
          Lanes{shown.length < keys.length && `: ${shown.length} of ${keys.length}`}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p={12} maw={360}>
        <Stack gap={10}>
          <ScrollArea.Autosize mah={320} type="auto">
            <Checkbox.Group aria-label="Lanes to draw" value={shown} onChange={show}>
              <Stack gap={8} p={2} pr={16}>
                {lanes.map(({ key, name }) => (
                  <Checkbox key={key} size="xs" value={key} label={name} />
                ))}
              </Stack>
            </Checkbox.Group>
          </ScrollArea.Autosize>
          <Group gap={6} grow>
            <Button variant="default" size="compact-xs" onClick={() => show(keys)}>
              All
            </Button>
            <Button variant="default" size="compact-xs" onClick={() => show(keys.slice(0, 1))}>
              First only
            </Button>
          </Group>
          <Divider />
          <Checkbox
            size="xs"
            ml={2}
            label="Start value axes at zero"
            checked={!fit}
            onChange={({ target }) => onChange({ fit: !target.checked || undefined })}
          />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
