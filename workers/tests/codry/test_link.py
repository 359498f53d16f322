# SPDX-License-Identifier: Apache-2.0
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from boardyard_workers.experiments.codry.link import CONDITIONS, Conditions, Fault, Traffic, carry

SENT = bytes(range(250)) * 400


def echoed(conditions, fault=None):
    """What the client gets, what the cloud gets back of that, and what the link has counted."""
    (cloud, clouds_end), (client, clients_end) = socket.socketpair(), socket.socketpair()
    with cloud, clouds_end, client, clients_end, ThreadPoolExecutor() as pool:
        traffic = pool.submit(carry, clouds_end, clients_end, conditions, fault)
        cloud.sendall(SENT)
        cloud.shutdown(socket.SHUT_WR)
        client.sendall(got := client.makefile("rb").read())
        client.shutdown(socket.SHUT_WR)
        return got, cloud.makefile("rb").read(), traffic.result()


def test_nothing_comes_sooner_than_the_delay_and_the_bandwidth_allow():
    start = time.monotonic()
    assert echoed(Conditions(0.2, 8e6)) == (SENT, SENT, Traffic(100_000, 100_000))
    assert time.monotonic() - start >= 0.2 + 2 * 0.1


@pytest.mark.parametrize("at", [0, 16_383, 16_384, 99_999])
def test_a_fault_comes_at_its_very_byte(at):
    assert echoed(CONDITIONS["direct"], Fault("cut", "down", at))[:2] == (SENT[:at], b"")
    got, back, _ = echoed(CONDITIONS["direct"], Fault("alter", "up", at))
    assert got == SENT
    assert [n for n, (a, b) in enumerate(zip(SENT, back, strict=True)) if a != b] == [at]
