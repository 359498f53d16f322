// SPDX-License-Identifier: Apache-2.0
import { formatCount, formatNs } from "../format/units";
import { crowdsOf, type Mark, placing } from "./marks";
import classes from "./timeline.module.css";
import { type Range, spanOf } from "./viewport";

const NARROWEST_LABEL_PX = 110;

/** The gaps of one trace. Where several are drawn, it has a name. */
export type GapSet = { marks: Mark[]; name?: string };

export function gapSet(gaps: { start_ns: number; end_ns: number }[], zero = 0, name?: string) {
  const marks = gaps.map(({ start_ns, end_ns }) => ({
    range: { start: start_ns - zero, end: end_ns - zero },
    row: 0,
  }));
  return { marks, name };
}

type Props = GapSet & { view: Range; pixels: number; labelled?: boolean };

/** Hatches the time that has no samples. However short a gap is, it takes a pixel. */
export function Gaps({ marks, name, view, pixels, labelled }: Props) {
  return crowdsOf(marks, view, pixels).map(({ range, count }) => {
    const fits = labelled && (spanOf(range) / spanOf(view)) * pixels >= NARROWEST_LABEL_PX;
    const what = count > 1 ? formatCount(count, "gap") : `Gap of ${formatNs(spanOf(range))}`;
    return (
      <div key={range.start} className={classes.gap} style={placing(view, range)}>
        {fits && <span>{name ? `${what} in ${name}` : what}</span>}
      </div>
    );
  });
}
