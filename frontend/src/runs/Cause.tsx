// SPDX-License-Identifier: Apache-2.0
import type { RunState } from "../api/generated";
import { TONES } from "../api/states";
import { Notice } from "../ui/Notice";
import classes from "./runs.module.css";

const MEANINGS: Partial<Record<RunState, string>> = {
  invalid: "The measurement is unusable",
  error: "The lab could not carry this out",
  cancelled: "Cancelled",
};

type Props = {
  state: RunState;
  message: string | null;
  /** What `failed` means for this kind of job. */
  failure: string;
};

/** Why a job did not pass. What follows the first line is quoted output. */
export function Cause({ state, message, failure }: Props) {
  if (!message) return null;
  const [reason, ...output] = message.split("\n");
  return (
    <Notice tone={TONES[state]} title={state === "failed" ? failure : MEANINGS[state]}>
      {reason}
      {output.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <pre className={classes.cause} tabIndex={0}>
          {output.join("\n")}
        </pre>
      )}
    </Notice>
  );
}
