// SPDX-License-Identifier: Apache-2.0
import type { Navigator } from "./navigator";

const PAN_STEP = 0.25;

export type Binding = {
  does: string;
  /** As `KeyboardEvent.key` spells them. */
  keys: string[];
  /** Zooming keeps the time under the pointer, if that is over the trace. */
  act: (navigator: Navigator, pointer: number | undefined) => void;
};

export const BINDINGS: Binding[] = [
  { does: "Zoom in", keys: ["w", "+", "="], act: ({ zoom }, pointer) => zoom(0.5, pointer) },
  { does: "Zoom out", keys: ["s", "-"], act: ({ zoom }, pointer) => zoom(2, pointer) },
  { does: "Pan earlier", keys: ["a", "ArrowLeft"], act: ({ pan }) => pan(-PAN_STEP) },
  { does: "Pan later", keys: ["d", "ArrowRight"], act: ({ pan }) => pan(PAN_STEP) },
  { does: "Go to the start", keys: ["Home"], act: ({ toStart }) => toStart() },
  { does: "Go to the end, and follow it", keys: ["End"], act: ({ toEnd }) => toEnd() },
  { does: "See it all", keys: ["0"], act: ({ reset }) => reset() },
  { does: "Select what is in view", keys: ["m"], act: ({ select, range }) => select(range) },
  {
    does: "Zoom to the selection",
    keys: ["f"],
    act: ({ visit, selection }) => selection && visit(selection),
  },
  { does: "Clear the selection", keys: ["Escape"], act: ({ clear }) => clear() },
];
