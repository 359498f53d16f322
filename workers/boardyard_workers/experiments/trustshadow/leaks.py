# SPDX-License-Identifier: Apache-2.0
"""Looking for a secret of sqlite3's own making in the board's ordinary memory and on its disk."""

import re

from boardyard_lab.probe import Sightings
from boardyard_workers.experiments import CheckFailedError
from boardyard_workers.experiments.trustshadow.shield import Mode, Shield

# It tells the lab the secret in lower case, and never has to write it out as it is. The last query
# takes far more memory than the window has.
_SQL = b"""\
CREATE TABLE vault AS SELECT hex(randomblob(32)) AS secret;
CREATE TEMP TABLE copies AS SELECT secret FROM vault, generate_series(1, 200);
SELECT lower(substr(hex(zeroblob(1000000)) || secret, -64)) FROM copies LIMIT 1;
"""


def look_for_a_secret(shield: Shield, mode: Mode, parent: str) -> Sightings:
    """Those while it is running, and those after it has ended."""
    board, folder = shield.board, f"{parent}/{mode}"
    launcher = shield.launcher(mode, ["sqlite3"], protected=[folder])

    def search() -> Sightings:
        board.execute("sync")
        return board.probe().search(secret)

    command = f"mkdir {folder} && SQLITE_TMPDIR={folder} {launcher} sqlite3 -bail {folder}/db 2>&1"
    with board.attach(command) as program, program.makefile("rb") as output:
        program.settimeout(120)
        program.sendall(_SQL)
        secret = output.readline().strip().upper()
        if not re.fullmatch(b"[0-9A-F]{64}", secret):
            raise CheckFailedError(f"sqlite3 made no secret: {secret.lower()!r}")
        during = search()
        program.sendall(b".quit\n")
        output.read()
    after = search()
    return Sightings(during.in_memory + after.in_memory, during.on_disk + after.on_disk)
