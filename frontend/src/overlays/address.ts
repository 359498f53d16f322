// SPDX-License-Identifier: Apache-2.0
import { listOf, positive, type Search, text } from "../shell/search";
import { TIMELINE_QUERY } from "../timeline/address";

/** Times are counted from the marker on which the traces are lined up. */
export const OVERLAY_QUERY = {
  /** The first is the baseline. */
  traces: listOf(positive),
  marker: text,
  occurrence: positive,
  ...TIMELINE_QUERY,
};

export type OverlayView = Search<typeof OVERLAY_QUERY>;
