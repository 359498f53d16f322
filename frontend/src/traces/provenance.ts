// SPDX-License-Identifier: Apache-2.0
import type { TraceInfo } from "../api/generated";
import { formatCount, formatNs, formatNumber, formatValue } from "../format/units";

/** How finely the trace sees time. */
export function samplingOf(info: TraceInfo): string {
  const { header, notes } = info;
  const resolution = notes.resolution_ns ?? header.resolution_ns;
  return [
    header.rate_hz ? `Sampled at ${formatValue(header.rate_hz, "Hz")}` : stampingOf(info),
    resolution && `true resolution ${formatNs(resolution)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function stampingOf({ samples, gaps, start_ns, end_ns }: TraceInfo): string {
  const sampledNs = gaps.reduce(
    (left, gap) => left - (gap.end_ns - gap.start_ns),
    (end_ns ?? 0) - (start_ns ?? 0),
  );
  const steps = samples - gaps.length - 1;
  return steps > 0
    ? `Stamped samples, ${formatNs(sampledNs / steps)} apart on average`
    : "Stamped samples";
}

/** Where the samples came from, and how far their times can be trusted. */
export function provenanceOf(info: TraceInfo): string {
  const { header, notes, gaps, samples } = info;
  return [
    `Source: ${header.source}`,
    formatCount(samples, "sample"),
    gaps.length > 0 && formatCount(gaps.length, "gap"),
    notes.longest_stall_ns && `longest stall ${formatNs(notes.longest_stall_ns)}`,
    alignmentOf(info),
  ]
    .filter(Boolean)
    .join(" · ");
}

function alignmentOf({ notes: { alignment }, markers }: TraceInfo): string | null {
  if (!alignment) return markers.length > 0 ? "clock alignment not known" : null;
  const { method, uncertainty_ns, drift_ppm } = alignment;
  const aligned = `clocks aligned by ${method} to ±${formatNs(uncertainty_ns)}`;
  if (drift_ppm != null) return `${aligned}, drift of ${formatNumber(drift_ppm)} ppm corrected`;
  return method === "shared clock" ? aligned : `${aligned}, drift too small to tell`;
}
