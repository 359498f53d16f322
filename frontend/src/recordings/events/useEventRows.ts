// SPDX-License-Identifier: Apache-2.0
import { hashKey } from "@tanstack/react-query";
import { useNewest } from "../../api/useNewest";
import { filterOf } from "../address";
import { useInspection } from "../inspection";
import { ask } from "../queries";
import { withGuest } from "../rows/scrolling";
import { useRows } from "../rows/useRows";
import type { Event } from "../types";

/**
 * The rows that pass the filter, and which of them is selected. A selected event that does not pass
 * it is the list's guest: it stands where it would be, so that a link to it undoes no filter.
 */
export function useEventRows(selected: Event | undefined) {
  const { id, summary, view, move } = useInspection();
  const filter = filterOf(view);
  const rows = useRows({
    topic: "events",
    question: { id, filter },
    async ask(question, wanted) {
      const { events, ...page } = await ask.events(question, wanted);
      return { ...page, rows: events };
    },
    kept: view.row,
    keep: (row) => move({ row }),
  });

  const index = view.event !== undefined && view.event < summary.events ? view.event : undefined;
  const wanted = index === undefined ? null : { id, filter, index };
  const { data: located } = useNewest("position", wanted, async (asked) => ({
    asked: hashKey([asked]),
    ...(await ask.position(asked.id, asked.filter, asked.index)),
  }));

  const { slice, stale } = rows;
  const plain = { rows, passing: slice?.total, guest: undefined };
  if (index === undefined) return { ...plain, row: null };
  if (!slice || stale) return { ...plain, row: undefined };
  const atHand = slice.rows.findIndex((event) => event.index === index);
  if (atHand >= 0) return { ...plain, row: slice.offset + atHand };
  if (located?.asked !== hashKey([wanted])) return { ...plain, row: undefined };
  if (located.index === index) return { ...plain, row: located.row };
  if (selected?.index !== index) return { ...plain, row: undefined };
  const row = (located.row ?? 0) + Number((located.index ?? index) < index);
  return { ...plain, rows: { ...rows, slice: withGuest(slice, row, selected) }, row, guest: index };
}
