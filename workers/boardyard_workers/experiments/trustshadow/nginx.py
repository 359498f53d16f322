# SPDX-License-Identifier: Apache-2.0
"""Debian's nginx, with a master and one worker, on the board's loopback."""

from collections.abc import Iterator
from contextlib import contextmanager

from boardyard_workers.experiments import BootedBoard

ADDRESS = "http://127.0.0.1:8080"

_CONFIGURATION = """\
user app app;
pid nginx.pid;
error_log error.log warn;
events {}
http {
    log_format plain '$request $status $body_bytes_sent';
    access_log access.log plain buffer=64k;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {
        listen 127.0.0.1:8080;
        root pages;
        location ~ ^/greet/(\\w+)$ { return 200 "Hello, $1.\\n"; }
        location /again/ { proxy_pass http://127.0.0.1:8080/; }
    }
}
"""
_START = f"""\
cd "$SITE" && printf %s "$CONFIGURATION" >nginx.conf && rm -f *.log &&
$LAUNCHER nginx -p "$SITE" -c nginx.conf -e error.log &&
for i in $(seq 600); do wget -qO /dev/null {ADDRESS}/greet/lab 2>&- && exit; usleep 100000; done
cat error.log; exit 1"""
_STOP = """\
cd "$SITE" && kill -QUIT $(cat nginx.pid) &&
for i in $(seq 600); do [ -e nginx.pid ] || exit 0; usleep 100000; done; exit 1"""


def make_site(board: BootedBoard) -> str:
    """Where the worker, which is not root, can reach it."""
    return board.execute(
        "d=$(mktemp -d) && chmod 755 $d && mkdir $d/pages && echo $d"
    ).stdout.strip()


@contextmanager
def serving(board: BootedBoard, launcher: str, site: str) -> Iterator[None]:
    env = {"SITE": site, "CONFIGURATION": _CONFIGURATION}
    board.execute(_START.replace("$LAUNCHER", launcher), env=env)
    yield
    board.execute(_STOP, env=env)
