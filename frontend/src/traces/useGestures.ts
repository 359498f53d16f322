// SPDX-License-Identifier: Apache-2.0
import { type KeyboardEvent, type PointerEvent, useEffect, useEffectEvent, useState } from "react";
import { isFollowing, type Limits, panned, type Range, spanOf, timeAt, zoomed } from "./viewport";

const SHORTEST_DRAG_PX = 4;
const WHEEL_PX_TO_DOUBLE = 200;
const WHEEL_LINE_PX = 32;

export type Navigator = { range: Range; limits: Limits; show: (range: Range) => void };

export function movesOf({ range, limits, show }: Navigator) {
  // Zooming a view that follows a growing trace keeps it following.
  const anchor = isFollowing(range, limits) ? 1 : 0.5;
  return {
    zoomIn: () => show(zoomed(range, 0.5, anchor, limits)),
    zoomOut: () => show(zoomed(range, 2, anchor, limits)),
    earlier: () => show(panned(range, -0.25)),
    later: () => show(panned(range, 0.25)),
    follow: () => show({ start: limits.extent.end - spanOf(range), end: limits.extent.end }),
    reset: () => show(limits.extent),
  };
}

const KEYS: Record<string, keyof ReturnType<typeof movesOf>> = {
  "+": "zoomIn",
  "=": "zoomIn",
  w: "zoomIn",
  "-": "zoomOut",
  s: "zoomOut",
  ArrowLeft: "earlier",
  a: "earlier",
  ArrowRight: "later",
  d: "later",
  End: "follow",
  "0": "reset",
};

type Drag = { pans: boolean; from: number; range: Range };

/** Wheel, pointer and keys over the element that spans the time axis. */
export function useGestures(surface: HTMLElement | null, navigator: Navigator, drawn: Range) {
  const { range, limits, show } = navigator;
  /** Where the pointer is, as a fraction of the view. */
  const [pointer, setPointer] = useState<number | null>(null);
  const [drag, setDrag] = useState<Drag | null>(null);
  const width = () => surface?.clientWidth ?? 1;
  const place = ({ clientX }: { clientX: number }) =>
    Math.max(0, Math.min(1, (clientX - (surface?.getBoundingClientRect().left ?? 0)) / width()));

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // With nothing left to zoom out to, the wheel scrolls the page.
    if (!sideways && event.deltaY > 0 && spanOf(range) === spanOf(limits.extent)) return;
    event.preventDefault();
    const factor = 2 ** ((event.deltaY * scale) / WHEEL_PX_TO_DOUBLE);
    if (sideways) show(panned(range, ((event.deltaX || event.deltaY) * scale) / width()));
    else show(zoomed(range, factor, place(event), limits));
  });
  useEffect(() => {
    // React's own wheel listeners are passive, and so cannot stop the page from scrolling.
    const listener = (event: WheelEvent) => onWheel(event);
    surface?.addEventListener("wheel", listener, { passive: false });
    return () => surface?.removeEventListener("wheel", listener);
  }, [surface]);

  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setPointer(place(event));
      setDrag({ pans: event.shiftKey || event.button === 1, from: place(event), range });
    },
    onPointerMove(event: PointerEvent) {
      setPointer(place(event));
      if (drag?.pans) show(panned(drag.range, drag.from - place(event)));
    },
    onPointerUp(event: PointerEvent) {
      setDrag(null);
      const to = place(event);
      if (!drag || drag.pans || Math.abs(to - drag.from) * width() < SHORTEST_DRAG_PX) return;
      const [start, end] = [Math.min(drag.from, to), Math.max(drag.from, to)];
      show({ start: timeAt(drawn, start), end: timeAt(drawn, end) });
    },
    onPointerCancel: () => setDrag(null),
    onPointerLeave: () => setPointer(null),
    onDoubleClick: movesOf(navigator).reset,
    onKeyDown(event: KeyboardEvent) {
      const move = KEYS[event.key];
      if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      movesOf(navigator)[move]();
    },
  };
  return { handlers, pointer, selectingFrom: drag && !drag.pans ? drag.from : null };
}
