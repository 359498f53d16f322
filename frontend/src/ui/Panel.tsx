// SPDX-License-Identifier: Apache-2.0
import { Group, Stack } from "@mantine/core";
import { type ReactNode, useId } from "react";
import classes from "./ui.module.css";

type Props = {
  title?: ReactNode;
  note?: ReactNode;
  actions?: ReactNode;
  /** For prose and fields. Tables reach the panel's edges. */
  padded?: boolean;
  children: ReactNode;
};

export function Panel({ title, note, actions, padded, children }: Props) {
  const titleId = useId();
  return (
    <section className={classes.panel} aria-labelledby={title ? titleId : undefined}>
      {title && (
        <div className={classes.panelHeader}>
          <h2 id={titleId}>{title}</h2>
          <span className="muted">{note}</span>
          <Group gap={6} ml="auto">
            {actions}
          </Group>
        </div>
      )}
      {padded ? <Stack p={14}>{children}</Stack> : children}
    </section>
  );
}

/** Panels side by side, or one below another where they would be narrow. */
export function Columns({ children }: { children: ReactNode }) {
  return <div className={classes.columns}>{children}</div>;
}
