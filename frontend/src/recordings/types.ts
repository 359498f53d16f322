// SPDX-License-Identifier: Apache-2.0
/** The inspector's answers, by the names that they have where only recordings are spoken of. */
import type { Event, RecordingSpan } from "../api/generated";

export type {
  AddressSpace,
  Bar,
  Buffer,
  Diff,
  DiffRow,
  Event,
  EventDetail,
  FieldValue,
  Job,
  RecordingSpan as Span,
  RecordingSummary as Summary,
  RecordingVerdict as Verdict,
  Region,
  Statistics,
  Template,
  Timeline,
  Variable,
  Word,
} from "../api/generated";

export type Kind = Event["kind"];
export type Source = NonNullable<Event["source"]>;
export type SpanKind = RecordingSpan["kind"];
