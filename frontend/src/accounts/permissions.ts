// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { useRouteContext } from "@tanstack/react-router";
import type { Account } from "../api/generated";
import { queries } from "../api/queries";

/** Who is signed in. It follows a change of role without a reload. */
export function useAccount(): Account {
  const atEntry = useRouteContext({ from: "/lab", select: (context) => context.account });
  return useQuery(queries.account()).data ?? atEntry;
}

/** Why the role forbids each kind of action, for a button's `whyNot`; undefined if it allows it. */
export function useWhyNot() {
  const { name, role } = useAccount();
  const create =
    role === "viewer" ? "A viewer can only look. Ask an admin to make you a member." : undefined;
  const administer = role === "admin" ? undefined : "Only an admin can do this.";
  function change(owner: string | null): string | undefined {
    if (create || !administer || owner === name) return create;
    return owner ? `Only ${owner} or an admin can change this.` : administer;
  }
  return { create, change, administer };
}
