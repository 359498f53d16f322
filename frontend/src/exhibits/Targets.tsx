// SPDX-License-Identifier: Apache-2.0
import { Portal } from "@mantine/core";
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useState } from "react";
import type { Pivot } from "../api/generated";
import classes from "./exhibits.module.css";
import { describe, type Place } from "./words";

/** Which way each key moves, in rows and in columns. */
const ARROWS: Record<string, Place> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const TIP_WIDTH = 340;

/** Makes an element lead to its cells' runs. Only the first of a drawing is a stop for Tab. */
export function target(places: Place[], first: boolean) {
  return { "data-cells": JSON.stringify(places), tabIndex: first ? 0 : -1 };
}

type Target = HTMLElement | SVGElement;

const placesOf = (element: Target): Place[] => JSON.parse(element.dataset.cells as string);

const targetOf = (event: SyntheticEvent) =>
  (event.target as Element).closest<Target>("[data-cells]");

/** The nearest target in that direction: in the same row or column, if there is one. */
function neighbour(within: Element, from: Target, [down, right]: Place): Target | undefined {
  const [row, column] = placesOf(from)[0] as Place;
  let nearest: { element: Target; distance: number } | undefined;
  for (const element of within.querySelectorAll<Target>("[data-cells]")) {
    const [otherRow, otherColumn] = placesOf(element)[0] as Place;
    const [rows, columns] = [otherRow - row, otherColumn - column];
    const ahead = rows * down + columns * right;
    const distance = ahead + 1e5 * Math.abs(rows * right + columns * down);
    if (ahead > 0 && (!nearest || distance < nearest.distance)) nearest = { element, distance };
  }
  return nearest?.element;
}

type Props = { pivot: Pivot; onOpen: (places: Place[]) => void; children: ReactNode };

/** Listens for all the targets inside it, since there may be thousands, and describes each. */
export function Targets({ pivot, onOpen, children }: Props) {
  const [tip, setTip] = useState<{ pivot: Pivot; text: string; x: number; y: number }>();
  const hide = () => setTip(undefined);

  function show(event: SyntheticEvent, pointer?: { x: number; y: number }) {
    const element = targetOf(event);
    if (!element) return hide();
    const box = element.getBoundingClientRect();
    const at = pointer ?? { x: box.x + box.width / 2, y: box.y + Math.min(box.height, 40) };
    setTip({ pivot, text: describe(pivot, placesOf(element)), ...at });
  }

  function open(event: SyntheticEvent) {
    const element = targetOf(event);
    hide();
    if (element) onOpen(placesOf(element));
  }

  function press(event: KeyboardEvent) {
    const element = targetOf(event);
    const way = ARROWS[event.key];
    if (event.key === "Escape") hide();
    if (!element || event.altKey || !(way || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (way) neighbour(event.currentTarget, element, way)?.focus();
    else open(event);
  }

  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the events are those of its buttons */}
      <div
        onClick={open}
        onKeyDown={press}
        onPointerMove={(event) => show(event, { x: event.clientX, y: event.clientY })}
        onPointerLeave={hide}
        onFocus={(event) => event.target.matches(":focus-visible") && show(event)}
        onBlur={hide}
        onWheel={hide}
      >
        {children}
      </div>
      {tip?.pivot === pivot && (
        <Portal>
          <div
            role="tooltip"
            className={classes.tip}
            style={{
              maxWidth: TIP_WIDTH,
              left: Math.max(8, Math.min(tip.x + 12, innerWidth - TIP_WIDTH - 8)),
              ...(tip.y > innerHeight - 180
                ? { bottom: innerHeight - tip.y + 44 }
                : { top: tip.y + 16 }),
            }}
          >
            {tip.text}
          </div>
        </Portal>
      )}
    </>
  );
}
