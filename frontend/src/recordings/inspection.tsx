// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import { createContext, type ReactNode, use } from "react";
import type { Address } from "../shell/useAddress";
import { atEvent, type InspectorView } from "./address";
import type { Summary } from "./types";

/** The recording that is open, and what is shown of it. */
export type Inspection = Address<InspectorView> & { id: number; summary: Summary };

export const InspectionContext = createContext<Inspection | null>(null);

export function useInspection(): Inspection {
  const inspection = use(InspectionContext);
  if (!inspection) throw new Error("No recording is open.");
  return inspection;
}

type Props = { change: InspectorView; title?: string; children: ReactNode };

/** A link to another view of the open recording. */
export function ViewLink({ change, ...shown }: Props) {
  const { id, view, go } = useInspection();
  return (
    <Link
      {...shown}
      to="/recordings/$id"
      params={{ id }}
      search={{ ...view, ...change }}
      preload={false}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
        // Or a scroll that has yet to reach the URL would land on top of this step.
        event.preventDefault();
        go(change);
      }}
    />
  );
}

export function EventLink({ index }: { index: number }) {
  return <ViewLink change={atEvent(index)}>#{index}</ViewLink>;
}
