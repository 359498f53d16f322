// SPDX-License-Identifier: Apache-2.0
import { type PointerEvent, useRef } from "react";

const SHORTEST_DRAG_PX = 4;

/** Places are fractions of the element's width, and lie beyond 0 or 1 outside it. */
export type Drag = {
  move: (to: number) => void;
  end?: (to: number) => void;
  /** Called in place of the others if the pointer did not move. */
  click?: () => void;
};

export function placeIn(element: Element, { clientX }: { clientX: number }): number {
  const { left, width } = element.getBoundingClientRect();
  return (clientX - left) / width;
}

/** The handlers of an element across which the pointer is dragged. */
export function useDrag(begin: (from: number, event: PointerEvent) => Drag) {
  const held = useRef<{ drag: Drag; fromX: number; moved: boolean }>(null);
  function release(event: PointerEvent) {
    const { drag, moved } = held.current ?? {};
    held.current = null;
    if (moved) drag?.end?.(placeIn(event.currentTarget, event));
    else drag?.click?.();
  }
  return {
    onPointerDown(event: PointerEvent) {
      if (event.button > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const drag = begin(placeIn(event.currentTarget, event), event);
      held.current = { drag, fromX: event.clientX, moved: false };
    },
    onPointerMove(event: PointerEvent) {
      const now = held.current;
      if (!now || !(now.moved || Math.abs(event.clientX - now.fromX) >= SHORTEST_DRAG_PX)) return;
      now.moved = true;
      now.drag.move(placeIn(event.currentTarget, event));
    },
    onPointerUp: release,
    onPointerCancel() {
      held.current = null;
    },
  };
}
