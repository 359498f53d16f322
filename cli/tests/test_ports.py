# SPDX-License-Identifier: Apache-2.0
import socket
import subprocess
import sys
from contextlib import contextmanager

from boardyard.supervision.ports import LOOPBACK, claim_ports

CLAIMER = """
import sys
from boardyard.supervision.ports import claim_ports
print(claim_ports(map(int, sys.argv[1:]), count=2), flush=True)
sys.stdin.read()
"""


@contextmanager
def claimed_by_another_process(*preferred):
    command = [sys.executable, "-c", CLAIMER, *map(str, preferred)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield int(process.stdout.readline())


def test_labs_that_start_together_get_different_ports_though_neither_listens_yet():
    with claimed_by_another_process() as first:
        assert claim_ports([first, first + 1]) not in (first, first + 1)
    with claimed_by_another_process(first) as after_its_end:
        assert after_its_end == first


def test_a_port_that_another_program_listens_on_is_passed_over():
    with socket.create_server((LOOPBACK, 0)) as server:
        port = server.getsockname()[1]
        assert claim_ports([port]) != port
