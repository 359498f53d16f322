# SPDX-License-Identifier: Apache-2.0
import re
import subprocess
import sys
from pathlib import Path


def test_no_request_breaks_the_server(lab, tmp_path):
    _, [run] = lab.launch()
    lab.claim(run)
    workers_own = "/attempts/|/leases/|/streams/|/hosts/|/summary$|/signatures"
    # The webhook is left out, so that no made-up address is ever called.
    lab.get("/openapi.json")  # making it can outlast schemathesis's 10 s on a busy host
    for client, paths in (
        (lab.admin, f"--exclude-path-regex={workers_own}|/webhook"),
        (lab.worker, f"--include-path-regex={workers_own}"),
    ):
        options = [
            f"--header=Authorization: {client.headers['Authorization']}",
            paths,
            *("--checks=not_a_server_error", "--phases=fuzzing", "--max-examples=10"),
            *("--seed=1", "--generation-database=none", "--suppress-health-check=all"),
        ]
        program = Path(sys.executable).with_name("schemathesis")
        command = [program, "run", f"{lab.url}/api/openapi.json", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        assert re.search(r"Tested: [1-9]", done.stdout)
