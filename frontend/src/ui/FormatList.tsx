// SPDX-License-Identifier: Apache-2.0
import { Text, UnstyledButton } from "@mantine/core";
import classes from "./ui.module.css";

type Props<F extends string> = {
  formats: Partial<Record<F, [name: string, use: string]>>;
  onChoose: (format: F) => void;
};

/** The foot of an export menu. */
export function FormatList<F extends string>({ formats, onChoose }: Props<F>) {
  return (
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
  );
}
