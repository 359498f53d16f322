// SPDX-License-Identifier: Apache-2.0
import type { BoardNeedsOutput } from "../api/generated";

/** Whether it is a lab host's own CPU, which has no switch, console, image or meter. */
export function isHost({ kind }: { kind?: string | null }): boolean {
  return kind === "host";
}

export function allowsKind(needs: BoardNeedsOutput, kind: string): boolean {
  return isHost({ kind }) ? needs.host : needs.kinds.length === 0 || needs.kinds.includes(kind);
}
