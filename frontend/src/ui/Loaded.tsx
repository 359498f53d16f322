// SPDX-License-Identifier: Apache-2.0
import { Box, Skeleton, Stack } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { hasStatus } from "../api/errors";
import { ErrorNotice } from "./Notice";

export function Loading() {
  return (
    <Stack role="progressbar" aria-label="Loading" gap="sm" p={14}>
      {["45%", "85%", "65%"].map((width) => (
        <Skeleton key={width} height={14} width={width} animate={false} />
      ))}
    </Stack>
  );
}

type Props<T> = { query: UseQueryResult<T>; children: (data: T) => ReactNode };

/** A query's data, or its loading or error state. Data stays in view when a refresh fails. */
export function Loaded<T>({ query, children }: Props<T>) {
  const { data, error } = query;
  if (data === undefined && !error) return <Loading />;
  // The page's banner already tells of a lost link.
  const worthSaying = error && (data === undefined || !hasStatus(error, null));
  return (
    <>
      {worthSaying && (
        <Box p={14}>
          <ErrorNotice error={error} onRetry={query.refetch} />
        </Box>
      )}
      {data !== undefined && children(data)}
    </>
  );
}
