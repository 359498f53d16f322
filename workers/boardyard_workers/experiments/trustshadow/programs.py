# SPDX-License-Identifier: Apache-2.0
"""Three of Debian's own programs, which must print the same however they are run."""

from collections.abc import Callable

from boardyard_workers.experiments.trustshadow import nginx
from boardyard_workers.experiments.trustshadow.shield import Mode, Shield

_SHELL_SCRIPT = """\
set -e
seq 3000 | awk '{ print ($1 * 7919) % 3001, $1 / 7 }' >numbers
sort -n numbers | tail -n 3
gzip -c numbers | tee numbers.gz | gunzip | sha256sum
mkdir more && cp numbers more/copy && echo last >>more/copy && mv more/copy moved
tar -cf all.tar numbers moved && tar -xOf all.tar | md5sum
find . -type f | sort | xargs wc -c
trap 'echo caught' USR1; kill -USR1 $$
sleep 60 & kill $!; wait $! || echo ended by $?
(exit 3) || echo left with $?
rm -r ./* && ls | wc -l
"""
_SQL = """\
CREATE TABLE reading(id INTEGER PRIMARY KEY, sensor TEXT, value REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
  INSERT INTO reading SELECT i, 'sensor-' || (i * 31 % 7), sin(i) * 100 FROM n;
CREATE INDEX by_sensor ON reading(sensor, value);
BEGIN; DELETE FROM reading; ROLLBACK;
DELETE FROM reading WHERE id % 3 = 0;
VACUUM;
SELECT sensor, count(*), round(avg(value), 6) FROM reading GROUP BY sensor;
"""
_SQL_AFTER_REOPENING = "PRAGMA integrity_check; SELECT hex(sha3_query('SELECT * FROM reading'));"
_BROWSE = f"""\
set -e; cd "$SITE"; seq 60000 >pages/numbers
for path in numbers again/numbers; do wget -qO- {nginx.ADDRESS}/$path | sha256sum; done
wget -qO- {nginx.ADDRESS}/missing 2>&1 || true
master=$(cat nginx.pid); worker=$(ps -o pid,ppid | awk "\\$2 == $master {{ print \\$1 }}")
kill -HUP $master
while kill -0 $worker 2>/dev/null; do usleep 50000; done
wget -qO- {nginx.ADDRESS}/greet/again
"""


def _in_a_protected_folder(shield: Shield, mode: Mode, program: str) -> str:
    folder = shield.board.execute("mktemp -d").stdout.strip()
    return f"cd {folder} && {shield.launcher(mode, [program], protected=[folder])} {program}"


def _busybox(shield: Shield, mode: Mode) -> str:
    start = _in_a_protected_folder(shield, mode, "busybox")
    return shield.board.execute(f'{start} sh -c "$SCRIPT"', env={"SCRIPT": _SHELL_SCRIPT}).stdout


def _sqlite(shield: Shield, mode: Mode) -> str:
    start = _in_a_protected_folder(shield, mode, "sqlite3")
    command = f'{start} -bail data.db "$SQL"'
    return "".join(
        shield.board.execute(command, env={"SQL": sql}).stdout
        for sql in (_SQL, _SQL_AFTER_REOPENING)
    )


def _nginx(shield: Shield, mode: Mode) -> str:
    board, site = shield.board, nginx.make_site(shield.board)
    with nginx.serving(board, shield.launcher(mode, ["nginx"]), site):
        pages = board.execute(_BROWSE, env={"SITE": site}).stdout
    return pages + board.execute(f"sort {site}/access.log").stdout


PROGRAMS: dict[str, Callable[[Shield, Mode], str]] = {
    "BusyBox": _busybox,
    "sqlite3": _sqlite,
    "nginx": _nginx,
}
