// SPDX-License-Identifier: Apache-2.0
import { Button, Popover, Text, UnstyledButton } from "@mantine/core";
import { ChevronDown, Download } from "lucide-react";
import type { ReactNode } from "react";
import { ErrorNotice } from "./Notice";
import classes from "./ui.module.css";

type Props<F extends string> = {
  label: string;
  opened: boolean;
  loading?: boolean;
  error: unknown;
  formats: Partial<Record<F, [name: string, use: string]>>;
  onOpenedChange: (opened: boolean) => void;
  onChoose: (format: F) => void;
  /** Options, which stand above the formats. */
  children: ReactNode;
};

export function ExportPopover<F extends string>(props: Props<F>) {
  const { label, opened, loading, error, formats, onOpenedChange, onChoose, children } = props;
  return (
    <Popover
      position="bottom-end"
      shadow="md"
      trapFocus
      returnFocus
      opened={opened}
      onChange={onOpenedChange}
    >
      <Popover.Target>
        <Button
          variant="default"
          leftSection={<Download />}
          rightSection={<ChevronDown />}
          loading={loading}
          onClick={() => onOpenedChange(!opened)}
        >
          {label}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p={4} w={310}>
        <ErrorNotice title="Nothing was exported" error={error} />
        {children}
        <div className={classes.formats}>
          {(Object.entries(formats) as [F, string[]][]).map(([format, [name, use]]) => (
            <UnstyledButton key={format} onClick={() => onChoose(format)}>
              <Text>{name}</Text>
              <Text size="xs" c="dimmed">
                {use}
              </Text>
            </UnstyledButton>
          ))}
        </div>
      </Popover.Dropdown>
    </Popover>
  );
}
