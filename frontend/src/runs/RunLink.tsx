// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";

/** Another lab's run has no page here, though one of ours may have its number. */
export function RunLink({ id, foreign }: { id: number; foreign?: boolean }) {
  if (foreign) return <>Run&nbsp;{id}</>;
  return (
    <Link to="/runs/$id" params={{ id }}>
      Run&nbsp;{id}
    </Link>
  );
}
