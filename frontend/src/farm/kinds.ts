// SPDX-License-Identifier: Apache-2.0
import type { Board, BoardNeedsOutput } from "../api/generated";

/** Whether it is a lab host's own CPU, which has no switch, console, image or meter. */
export function isHost({ kind }: { kind?: string | null }): boolean {
  return kind === "host";
}

/** The image of a campaign that names none. A virtual Pi cannot boot the stock one. */
export function defaultImage(needs: BoardNeedsOutput, boards: Board[]): string {
  const arePis =
    boards.length > 0 && boards.every(({ kind, virtual }) => virtual && kind === "rpi3");
  return arePis && needs.image === "stock" ? "lab-virtual-pi" : needs.image;
}

export function allowsKind(needs: BoardNeedsOutput, kind: string): boolean {
  return isHost({ kind }) ? needs.host : needs.kinds.length === 0 || needs.kinds.includes(kind);
}
