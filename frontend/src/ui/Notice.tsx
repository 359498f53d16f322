// SPDX-License-Identifier: Apache-2.0
import { Box, Button, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { describeError } from "../api/errors";
import type { Tone } from "../api/states";
import classes from "./ui.module.css";

type Props = { tone: Tone; title?: string; action?: ReactNode; children: ReactNode };

export function Notice({ tone, title, action, children }: Props) {
  return (
    <Box
      role={tone === "bad" || tone === "warn" ? "alert" : "note"}
      className={classes.notice}
      style={{ "--tone": `var(--${tone})` }}
    >
      <Box flex={1} miw={0}>
        {title && <strong>{title}</strong>}
        {children}
      </Box>
      {action}
    </Box>
  );
}

/** Shows nothing while there are none. */
export function Warnings({ warnings }: { warnings: string[] }) {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul tabIndex={0} aria-label="Warnings" className={classes.warnings}>
        {[...new Set(warnings)].map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
    </Notice>
  );
}

type ErrorProps = { error: unknown; title?: string; onRetry?: () => void };

/** Shows nothing while there is no error. */
export function ErrorNotice({ error, title, onRetry }: ErrorProps) {
  if (!error) return null;
  const { message, requestId } = describeError(error);
  const retry = onRetry && (
    <Button variant="default" onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="bad" title={title} action={retry}>
      {message}
      {requestId && (
        <Text size="xs" c="dimmed" mt={2}>
          Request {requestId}
        </Text>
      )}
    </Notice>
  );
}
