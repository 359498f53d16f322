// SPDX-License-Identifier: Apache-2.0
import { type PointerEvent, useEffect, useEffectEvent, useRef } from "react";
import { confined, ROW_PX, wheelRows } from "./scrolling";
import { type Rows, standingOf } from "./useRows";

/** The props of the element over which a wheel or a finger scrolls the rows. */
export function useWheelAndTouch<T>(rows: Rows<T>) {
  const { fitting, scroll } = rows;
  const { extent, top } = standingOf(rows);
  const scrollBy = (by: number) =>
    scroll((now) => confined(confined(now, extent) + by, extent), true);

  const body = useRef<HTMLDivElement>(null);
  const onWheel = useEffectEvent((event: WheelEvent) => {
    const by = wheelRows(event, fitting);
    // At either end, the wheel goes on to scroll the page.
    if (event.ctrlKey || event.shiftKey || confined(top + by, extent) === top) return;
    event.preventDefault();
    scrollBy(by);
  });
  useEffect(() => {
    const stopper = new AbortController();
    const { signal } = stopper;
    body.current?.addEventListener("wheel", (event) => onWheel(event), { passive: false, signal });
    return () => stopper.abort();
  }, []);
  const touchedY = useRef(0);

  return {
    ref: body,
    onPointerDown({ clientY }: PointerEvent) {
      touchedY.current = clientY;
    },
    onPointerMove({ pointerType, clientY }: PointerEvent) {
      if (pointerType === "touch") scrollBy((touchedY.current - clientY) / ROW_PX);
      touchedY.current = clientY;
    },
  };
}
