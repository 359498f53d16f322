// SPDX-License-Identifier: Apache-2.0
import type { Event, Source, Span, SpanKind } from "./types";

export const SPAN_TITLES: Record<SpanKind, string> = {
  job: "Jobs",
  request: "Requests",
  interrupt: "Interrupts",
  wait: "Waits",
  phase: "Phases",
  commit: "Commits",
  speculation: "Speculations",
};

export const VARIATIONS = {
  data: "Payload, which differs between correct runs",
  address: "An address, which differs between correct runs",
  volatile: "Timing or the like, which differs between correct runs",
};

export const CONTEXTS: Record<Event["context"], string> = {
  task: "A task",
  interrupt: "An interrupt handler",
  softirq: "A softirq",
};

export function spanName({ kind, number }: Span): string {
  return `${SPAN_TITLES[kind].slice(0, -1)} ${number}`;
}

export function placeOf({ file, line }: Source): string | null {
  return file && (line ? `${file}:${line}` : file);
}

/** Such as `finish_command ← irq (sdhost.c:120)`. */
export function sourceText(source: Source | null): string {
  if (!source) return "";
  const calls = [source.function, source.caller].filter(Boolean).join(" ← ");
  const place = placeOf(source);
  return calls && place ? `${calls} (${place})` : calls || (place ?? "");
}

export function bitsText({ high, low }: { high: number; low: number }): string {
  return high === low ? String(low) : `${high}:${low}`;
}

export function hexOf(value: bigint | number): string {
  return `0x${value.toString(16)}`;
}
