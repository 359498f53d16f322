// SPDX-License-Identifier: Apache-2.0
import { type PointerEvent, useRef } from "react";
import classes from "./rows.module.css";
import { type Extent, ROW_PX, thumbOf, topAtThumb } from "./scrolling";

type Props = {
  controls: string;
  top: number;
  extent: Extent;
  /** Rows to point out along the track. */
  marks: number[];
  selected: number | null | undefined;
  onScroll: (top: number) => void;
};

/** Its thumb follows the pointer from wherever the track is pressed. */
export function Scrollbar({ controls, top, extent, marks, selected, onScroll }: Props) {
  const trackPx = extent.fitting * ROW_PX;
  const { start, length } = thumbOf(top, extent, trackPx);
  const grip = useRef(0);
  const along = (event: PointerEvent) =>
    event.clientY - event.currentTarget.getBoundingClientRect().top;
  const follow = (event: PointerEvent) =>
    onScroll(topAtThumb(along(event) - grip.current, extent, trackPx));
  const pixelOf = (row: number) => Math.floor(((trackPx - 2) * (row + 0.5)) / extent.total);

  if (extent.total <= extent.fitting) return null;
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the list takes the keys
    <div
      role="scrollbar"
      aria-controls={controls}
      aria-valuemax={extent.total}
      aria-valuenow={Math.round(top)}
      className={classes.track}
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        const within = along(event) - start;
        const onThumb = within >= 0 && within <= length;
        grip.current = onThumb ? within : length / 2;
        if (!onThumb) follow(event);
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && follow(event)
      }
    >
      <div className={classes.thumb} style={{ top: start, height: length }} />
      {[...new Set(marks.map(pixelOf))].map((pixel) => (
        <i key={pixel} style={{ top: pixel }} />
      ))}
      {selected != null && <i data-selected style={{ top: pixelOf(selected) }} />}
    </div>
  );
}
