// SPDX-License-Identifier: Apache-2.0
import { getRouteApi, type RegisteredRouter, type RouteById } from "@tanstack/react-router";
import { useCallback } from "react";

const route = getRouteApi("/lab/runs/$id");

type RunView = RouteById<
  RegisteredRouter["routeTree"],
  "/lab/runs/$id"
>["types"]["fullSearchSchema"];

/** What the Run page is showing, which lives in its URL. */
export function useRunView() {
  const view = route.useSearch();
  const navigate = route.useNavigate();
  const show = useCallback(
    (change: RunView, replace = false) =>
      void navigate({ search: (view) => ({ ...view, ...change }), replace, resetScroll: false }),
    [navigate],
  );
  return [view, show] as const;
}

export const WHOLE_TRACE = { from: undefined, to: undefined, last: undefined };
