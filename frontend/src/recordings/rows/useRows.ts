// SPDX-License-Identifier: Apache-2.0
import { useElementSize } from "@mantine/hooks";
import { hashKey } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { useNewest } from "../../api/useNewest";
import { confined, ROW_PX, type Slice, wantedAt } from "./scrolling";

const REST_MS = 150;
/** The most that every route gives: 4,096 bytes of memory are 256 rows. */
const MOST_ROWS = 256;

type Options<Q, T> = {
  topic: string;
  /** Which list it is. */
  question: Q;
  ask: (question: Q, wanted: { offset: number; limit: number }) => Promise<Slice<T>>;
  /** The top row that the address holds, if it holds one. */
  kept: number | undefined;
  keep: (top: number) => void;
};

export type Rows<T> = ReturnType<typeof useRows<unknown, T>>;

/** Where a list of any length is scrolled to, and the rows around there. */
export function useRows<Q, T>({ topic, question, ask, kept, keep }: Options<Q, T>) {
  const { ref, height } = useElementSize();
  const fitting = Math.max(0, height / ROW_PX - 1);
  const [place, setPlace] = useState({ top: kept ?? 0, kept, byHand: false });
  if (place.kept !== kept) {
    const top = kept === undefined || kept === Math.round(place.top) ? place.top : kept;
    setPlace({ top, kept, byHand: false });
  }

  // Only the list is drawn again while it moves. The page hears of it at rest.
  const rest = useEffectEvent(keep);
  useEffect(() => {
    if (!place.byHand) return;
    const resting = setTimeout(() => rest(Math.round(place.top)), REST_MS);
    return () => clearTimeout(resting);
  }, [place]);

  const wanted = height > 0 ? { question, ...wantedAt(place.top, fitting, MOST_ROWS) } : null;
  const query = useNewest(topic, wanted, async ({ question, ...rows }) => ({
    list: hashKey([question]),
    slice: await ask(question, rows),
  }));
  const list = hashKey([question]);
  return {
    ref,
    fitting,
    top: place.top,
    list,
    kept,
    slice: query.data?.slice,
    /** The rows at hand are those of an earlier question. */
    stale: query.data?.list !== list,
    error: query.error,
    retry: query.refetch,
    scroll: (to: (top: number) => number, byHand: boolean) =>
      setPlace((now) => ({ ...now, top: to(now.top), byHand })),
  };
}

/** Where the list stands, and whether the rows at hand are its own. */
export function standingOf<T>({ slice, fitting, top, stale }: Rows<T>) {
  const extent = { total: slice?.total ?? 0, fitting };
  return { extent, top: confined(top, extent), current: !!slice && !stale && fitting > 0 };
}
