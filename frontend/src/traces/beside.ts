// SPDX-License-Identifier: Apache-2.0
/** Draws observed series into the lanes of their rails. */
import type { Curve, Lane } from "../timeline/lanes";
import { SERIES_COLORS, seriesColor } from "../ui/palette";

export type Guest = {
  key: string;
  name: string;
  rail: string;
  /** Absent while it is hidden or loading. */
  curve: Curve | undefined;
};

export type ColoredLane = Lane & { colors: string[] };

/** Lanes with guests come first. No colour changes when a guest is hidden. */
export function withGuests(lanes: Lane[], guests: Guest[]): ColoredLane[] {
  const hostOf = ({ rail }: Guest) =>
    lanes.find(({ key }) => key === `${rail}.power`) ?? lanes.find(({ key }) => key === "total");
  const strays = guests.filter((guest) => guest.curve && !hostOf(guest));
  const hosts = lanes.map((lane, position) =>
    hosting(
      lane,
      seriesColor(position),
      guests.filter((guest) => hostOf(guest) === lane),
    ),
  );
  // A meter that lacks a rail's voltage has no total to stand beside.
  const bare = { key: "total", name: "Total", unit: "W", curves: [] };
  const all = strays.length > 0 ? [hosting(bare, "gray", strays), ...hosts] : hosts;
  return all.sort((a, b) => Number(!!b.featured) - Number(!!a.featured));
}

function hosting(lane: Lane, color: string, guests: Guest[]): ColoredLane {
  if (guests.length === 0) return { ...lane, colors: [color] };
  // The first colour is the total's, and the second is usually a rail's.
  const free = SERIES_COLORS.slice(2).filter((other) => other !== color);
  const drawn = [
    ...lane.curves.map((curve) => ({ curve: { ...curve, name: "system" }, color })),
    ...guests.flatMap(({ name, curve }, position) =>
      curve ? [{ curve: { ...curve, name }, color: free[position % free.length] as string }] : [],
    ),
  ];
  return {
    ...lane,
    featured: true,
    curves: drawn.map(({ curve }) => curve),
    colors: drawn.map(({ color }) => color),
  };
}
