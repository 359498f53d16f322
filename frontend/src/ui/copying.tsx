// SPDX-License-Identifier: Apache-2.0
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";
import { IconButton } from "./buttons";
import classes from "./ui.module.css";

export function CopyIcon({ text, label }: { text: string; label: string }) {
  const { copy, copied } = useClipboard();
  // Browsers offer a clipboard only over HTTPS and on loopback.
  if (!window.isSecureContext) return null;
  return (
    <IconButton label={label} onClick={() => copy(text)}>
      {copied ? <Check /> : <Copy />}
    </IconButton>
  );
}

/** The start of a hash, which is enough to tell it from others. */
export function Hash({ hash }: { hash: string }) {
  return (
    <span className={classes.hash}>
      <code title={hash}>{hash.slice(0, 12)}</code>
      <CopyIcon text={hash} label="Copy the whole hash" />
    </span>
  );
}
