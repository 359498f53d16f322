// SPDX-License-Identifier: Apache-2.0
import { useWindowEvent } from "@mantine/hooks";
import { isBusy } from "../timeline/useGestures";

/** Keys of the whole page, as `KeyboardEvent.key` spells them, unless they are being typed. */
export function useKeys(actions: Record<string, () => void>): void {
  useWindowEvent("keydown", (event) => {
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    const action = actions[event.key];
    if (!action || taken || isBusy(document.activeElement)) return;
    event.preventDefault();
    action();
  });
}
