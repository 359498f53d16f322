// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";

export function TracesTrail() {
  return (
    <Link to="/traces" activeOptions={{ exact: true }}>
      Traces
    </Link>
  );
}
