// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Artifact } from "../api/generated";
import type { InspectorView } from "../recordings/address";

type Props = { name: string; artifacts: Artifact[]; search: InspectorView; children: ReactNode };

/** A link to the recording that a view names, among its attempt's artifacts. */
export function KeptRecording({ name, artifacts, search, children }: Props) {
  const kept = artifacts.find((each) => each.kind === "recording" && each.name === name);
  if (!kept) return <span className="muted">{children} (not stored)</span>;
  return (
    <Link to="/recordings/$id" params={{ id: kept.id }} search={search}>
      {children}
    </Link>
  );
}
