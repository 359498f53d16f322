// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";

export function RecordingsTrail() {
  return (
    <Link to="/recordings" activeOptions={{ exact: true }}>
      Recordings
    </Link>
  );
}
