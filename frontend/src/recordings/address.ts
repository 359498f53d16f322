// SPDX-License-Identifier: Apache-2.0
import { flag, integer, listOf, oneOf, positive, type Search, text } from "../shell/search";
import type { Kind, Span, SpanKind } from "./types";

export const KINDS = [
  "read",
  "write",
  "poll",
  "wait_irq",
  "delay",
  "dma_alloc",
  "random",
  "timestamp",
  "page_table",
  "map",
  "unmap",
  "upload",
  "copy_in",
  "copy_out",
  "mark",
] as const satisfies Kind[];

export const SPAN_KINDS = [
  "job",
  "request",
  "interrupt",
  "wait",
  "phase",
  "commit",
  "speculation",
] as const satisfies SpanKind[];

/** Counted from 0, as events, spans and rows are. */
function index(value: unknown): number | undefined {
  const read = integer(value);
  return read !== undefined && read >= 0 && read < 2 ** 32 ? read : undefined;
}

function hex(value: unknown): string | undefined {
  return typeof value === "string" && /^0x[0-9a-f]{1,16}$/i.test(value) ? value : undefined;
}

/** The part of a URL's query that says what the inspector shows. */
export const INSPECTOR_QUERY = {
  tab: oneOf(["spans", "registers", "memory", "template", "soundness"]),
  event: index,
  /** The top row of the events or of the hex view. Without it, the selection is in view. */
  row: index,
  q: text,
  kinds: listOf(oneOf(KINDS)),
  first: index,
  last: index,
  unfold: flag,
  find: text,
  /** The timeline's range. */
  from: integer,
  to: integer,
  kind: oneOf(SPAN_KINDS),
  span: index,
  page: positive,
  sort: text,
  descending: flag,
  address: hex,
  /** How many bytes are marked, from `address` on. */
  size: positive,
  /** Memory is as it was uploaded up to this event. */
  at: index,
};

export type InspectorView = Search<typeof INSPECTOR_QUERY>;

export const NO_FILTER = { q: undefined, kinds: undefined, first: undefined, last: undefined };

export function filterOf({ q, kinds, first, last, unfold }: InspectorView) {
  return { q, kinds, first, last, unfold };
}

export type Filter = ReturnType<typeof filterOf>;

/** Tabs share the names of their place in a list. */
export function onTab(tab: InspectorView["tab"], change?: InspectorView): InspectorView {
  return { tab, row: undefined, page: undefined, ...change };
}

export const atEvent = (event: number) => onTab(undefined, { event });

export const filteredBy = (filter: Partial<Filter>) =>
  onTab(undefined, { ...NO_FILTER, event: undefined, ...filter });

export const atSpan = ({ id, kind }: { id: number; kind: SpanKind }) =>
  onTab("spans", { span: id, kind });

/** The timeline shows the span, with as much again on either side. */
export function framing({ first, last, start_ns, duration_ns }: Span): InspectorView {
  const [start, length] = [start_ns ?? first, (duration_ns ?? last - first) + 1];
  return { from: start - length, to: start + 2 * length };
}

export const atAddress = (address: string, size?: number, at?: number) =>
  onTab("memory", { address, size, at });

export const DIFF_QUERY = {
  /** The selected row of the alignment. Without it, the first divergence. */
  at: index,
  row: index,
  ignore: listOf(text),
  exact: flag,
};

export type DiffView = Search<typeof DIFF_QUERY>;
