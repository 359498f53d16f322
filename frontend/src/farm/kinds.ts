// SPDX-License-Identifier: Apache-2.0
import type { Board, BoardNeedsOutput } from "../api/generated";

/** Whether it is a lab host's own CPU, which has no switch, console, image or meter. */
export function isHost({ kind }: { kind?: string | null }): boolean {
  return kind === "host";
}

/** For the virtual boards that cannot boot the stock image. */
const OWN_STOCK_IMAGES = new Map([
  ["rpi3", "lab-virtual-pi"],
  ["hetero", "lab-hetero"],
]);

/** The image of a campaign that names none. */
export function defaultImage(needs: BoardNeedsOutput, boards: Board[]): string {
  const [own, ...others] = boards.map(({ kind, virtual }) => virtual && OWN_STOCK_IMAGES.get(kind));
  const isShared = others.every((each) => each === own);
  return own && isShared && needs.image === "stock" ? own : needs.image;
}

export function allowsKind(needs: BoardNeedsOutput, kind: string): boolean {
  return isHost({ kind }) ? needs.host : needs.kinds.length === 0 || needs.kinds.includes(kind);
}
