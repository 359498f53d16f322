// SPDX-License-Identifier: Apache-2.0
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Loaded } from "./Loaded";
import { Pager } from "./Pager";

type Props<Row> = {
  query: UseQueryResult<{ items: Row[]; total: number }>;
  page: number;
  onPage: (page: number) => void;
  children: (rows: Row[]) => ReactNode;
};

/** One page of a list that the lab pages, with the way to the others. */
export function LoadedRows<Row>({ query, page, onPage, children }: Props<Row>) {
  return (
    <Loaded query={query}>
      {({ items, total }) => (
        <>
          {children(items)}
          <Pager page={page} total={total} onChange={onPage} />
        </>
      )}
    </Loaded>
  );
}
