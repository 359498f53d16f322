// SPDX-License-Identifier: Apache-2.0
import { getRouteApi, type RegisteredRouter, type RouteById } from "@tanstack/react-router";
import { useAddress } from "../shell/useAddress";

const route = getRouteApi("/lab/runs/$id");

type RunView = RouteById<
  RegisteredRouter["routeTree"],
  "/lab/runs/$id"
>["types"]["fullSearchSchema"];

/** What the Run page is showing, which lives in its URL. */
export function useRunView() {
  return useAddress<RunView>(route.useSearch(), route.useNavigate());
}
