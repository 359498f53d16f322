// SPDX-License-Identifier: Apache-2.0
import type { LaneRow } from "../../api/generated";
import { formatCount, formatNs } from "../../format/units";
import { spellSeconds } from "../ticks";
import type { Range } from "../viewport";
import { contentOf, eachIn } from "./model";

const MOST_NAMED = 4;

/** What a lane holds in one pixel's time: its intervals if they are few, and else their labels. */
export function readingOf(rows: LaneRow[], labels: string[], pixel: Range): string {
  const { count, shares } = contentOf(rows, pixel);
  if (count === 0) return "nothing";
  if (count > Math.max(2, rows.length)) {
    const named = shares.slice(0, MOST_NAMED).map(({ label }) => labels[label]);
    const others = shares.length - named.length;
    const more = others > 0 ? ` and ${formatCount(others, "other label")}` : "";
    return `${formatCount(count, "interval")}: ${named.join(", ")}${more}`;
  }
  const each: string[] = [];
  for (const row of rows) {
    eachIn(row, pixel, (start, end, label) => {
      each.push(`${labels[label]}, ${formatNs(end - start)} from ${spellSeconds(start)} s`);
    });
  }
  return each.join(" · ");
}
