// SPDX-License-Identifier: Apache-2.0
import { type PointerEvent, useEffect, useEffectEvent, useState } from "react";
import { BINDINGS } from "./keys";
import type { Navigator } from "./navigator";
import { type Drag, placeIn, useDrag } from "./useDrag";
import { panned, type Range, rangeBetween, roundedTimeAt, spanOf } from "./viewport";

const WHEEL_PX_TO_DOUBLE = 200;
const WHEEL_LINE_PX = 32;

export const TOOLS = ["Select", "Zoom", "Pan"] as const;
/** What a plain drag does. */
export type Tool = (typeof TOOLS)[number];

function toolOf(event: PointerEvent, chosen: Tool): Tool {
  if (event.shiftKey || event.button === 1) return "Pan";
  return event.ctrlKey || event.metaKey ? "Zoom" : chosen;
}

/** Keys go to the trace under the pointer, unless they are being typed into something else. */
export function isBusy(focused: Element | null): boolean {
  return focused?.closest("input, select, textarea, [role=dialog], [role=menu]") != null;
}

type Options = {
  navigator: Navigator;
  drawn: Range;
  tool: Tool;
  onHelp: () => void;
  /** Hears of a press that would have panned, had the pointer moved. */
  onPick?: (event: PointerEvent) => void;
};

/** Wheel, pointer and keys over the element that spans the time axis. */
export function useGestures(surface: HTMLElement | null, options: Options) {
  const { navigator, drawn, tool, onHelp, onPick } = options;
  const { range, limits, selection } = navigator;
  /** Where the pointer is, as a fraction of the view. */
  const [pointer, setPointer] = useState<number>();
  /** The range that a drag is about to zoom to. */
  const [framed, setFramed] = useState<Range | null>(null);
  const width = () => surface?.clientWidth ?? 1;
  const timeAt = (place: number) => roundedTimeAt(drawn, place, width());

  const onWheel = useEffectEvent((event: WheelEvent, surface: HTMLElement) => {
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // With nothing left to zoom out to, the wheel scrolls the lanes and the page.
    if (!sideways && event.deltaY > 0 && spanOf(range) === spanOf(limits.extent)) return;
    event.preventDefault();
    const factor = 2 ** ((event.deltaY * scale) / WHEEL_PX_TO_DOUBLE);
    if (sideways) navigator.pan(((event.deltaX || event.deltaY) * scale) / width());
    else navigator.zoom(factor, placeIn(surface, event));
  });
  const onKey = useEffectEvent((event: KeyboardEvent, surface: HTMLElement) => {
    const focused = document.activeElement;
    const meant = surface.contains(focused) || (pointer !== undefined && !isBusy(focused));
    if (!meant || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
    if (binding || event.key === "?") event.preventDefault();
    if (event.key === "?") onHelp();
    binding?.act(navigator, pointer);
  });
  useEffect(() => {
    if (!surface) return;
    const stopper = new AbortController();
    const { signal } = stopper;
    // React's own wheel listeners are passive, and so cannot stop the page from scrolling.
    surface.addEventListener("wheel", (e) => onWheel(e, surface), { passive: false, signal });
    document.addEventListener("keydown", (event) => onKey(event, surface), { signal });
    return () => stopper.abort();
  }, [surface]);

  const drag = useDrag((from, event): Drag => {
    const edge = (event.target as HTMLElement).dataset.edge;
    const chosen = edge ? "Select" : toolOf(event, tool);
    if (chosen === "Pan") {
      return {
        move: (to) => navigator.show(panned(range, from - to)),
        click: () => onPick?.(event),
      };
    }
    const fixed = edge && selection ? selection[edge === "start" ? "end" : "start"] : timeAt(from);
    let held = !navigator.following;
    const sweep = (use: (swept: Range) => void) => (to: number) => {
      // The axis must not move under the pointer.
      if (!held) navigator.hold(drawn);
      held = true;
      const swept = rangeBetween(Math.min(fixed, timeAt(to)), Math.max(fixed, timeAt(to)));
      if (swept) use(swept);
    };
    if (chosen === "Select") return { move: sweep(navigator.select) };
    return {
      move: sweep(setFramed),
      end(to) {
        setFramed(null);
        sweep(navigator.zoomTo)(to);
      },
    };
  });

  const handlers = {
    ...drag,
    onPointerMove(event: PointerEvent) {
      setPointer(Math.max(0, Math.min(1, placeIn(event.currentTarget, event))));
      drag.onPointerMove(event);
    },
    onPointerLeave() {
      setPointer(undefined);
      setFramed(null);
    },
    onDoubleClick: navigator.reset,
  };
  return { handlers, pointer, framed };
}
