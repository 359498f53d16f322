// SPDX-License-Identifier: Apache-2.0
import { useCallback, useState } from "react";

/**
 * Keeps what was typed, such as "1e-" or a row with no name yet, for as long as the value that it
 * stands for is the field's value. A value set from outside is spelt afresh.
 */
export function useDraft<V, D>(
  value: V,
  onChange: (value: V) => void,
  spell: (value: V) => D,
  read: (draft: D) => V,
): [D, (draft: D) => void] {
  const [held, setHeld] = useState<{ draft: D; value: V }>();
  function setDraft(draft: D) {
    const next = read(draft);
    setHeld({ draft, value: next });
    onChange(next);
  }
  return [held && held.value === value ? held.draft : spell(value), setDraft];
}

/** A ref for an input whose draft stands for no value. The browser then refuses to submit. */
export function useRefusal(reason: string | undefined) {
  return useCallback(
    (input: HTMLInputElement | HTMLTextAreaElement | null) =>
      input?.setCustomValidity(reason ?? ""),
    [reason],
  );
}
