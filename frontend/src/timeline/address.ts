// SPDX-License-Identifier: Apache-2.0
import { flag, integer, listOf, positive, type Search, text } from "../shell/search";

/** The part of a URL's query that says what a timeline shows. Times are nanoseconds. */
export const TIMELINE_QUERY = {
  from: integer,
  to: integer,
  last: positive,
  select_from: integer,
  select_to: integer,
  /** A moment to point out, such as a log line's. */
  at: integer,
  /** The keys of the lanes that are not drawn. */
  hide: listOf(text),
  /** Whether value axes fit the readings, and so may leave zero out. */
  fit: flag,
};

export type TimelineView = Search<typeof TIMELINE_QUERY>;

export const WHOLE_TRACE = { from: undefined, to: undefined, last: undefined };
export const NO_SELECTION = { select_from: undefined, select_to: undefined };
