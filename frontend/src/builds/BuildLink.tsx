// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import type { Build } from "../api/generated";

export function BuildLink({ build: { id } }: { build: Build }) {
  return (
    <Link to="/builds/$id" params={{ id }}>
      Build {id}
    </Link>
  );
}
