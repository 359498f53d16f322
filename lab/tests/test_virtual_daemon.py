# SPDX-License-Identifier: Apache-2.0
"""The daemon's switch and serial port, with nothing but U-Boot on the board."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from itertools import groupby
from urllib.error import HTTPError

import pytest
import serial
from e2e.harness.processes import is_running

from boardyard_lab import virtual
from boardyard_lab.driving.rfc2217 import poll_promptly
from boardyard_lab.errors import LabError
from boardyard_lab.virtual import access_log
from boardyard_lab.virtual.access_log import AccessLog
from boardyard_lab.virtual.serial_port import SerialPort


def console(lab):
    return closing(serial.serial_for_url(f"rfc2217://127.0.0.1:{lab.ports[3]}", timeout=30))


def expect(line, text):
    seen = line.read_until(text)
    assert seen.endswith(text)
    return seen


def stop_autoboot(line):
    expect(line, b"stop autoboot")
    line.write(b"\n")
    expect(line, b"\n=> ")


def test_the_console_has_many_readers_through_cycles_reboots_and_poweroff(lab, wait_until):
    with console(lab) as writer, console(lab) as reader:
        with lab.powered("tiny"):
            stop_autoboot(writer)
        with lab.powered("tiny"):
            stop_autoboot(writer)
            writer.write(b"reset\n")
            stop_autoboot(writer)
            assert lab.is_on("tiny")
            writer.write(b"poweroff\n")
            wait_until(lambda: not lab.is_on("tiny"))
        assert expect(reader, b"=> poweroff").count(b"stop autoboot") == 3

    log = lab.power_log("tiny")[-4:]
    assert [(entry["power"], entry["cause"]) for entry in log] == [
        ("on", "switch"),
        ("off", "switch"),
        ("on", "switch"),
        ("off", "guest"),
    ]
    assert log == sorted(log, key=lambda entry: entry["monotonic_ns"])


def test_pyserial_can_open_the_console_without_its_long_naps(lab, monkeypatch):
    naps_s, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: (naps_s.append(seconds), sleep(seconds)))
    poll_promptly()
    with console(lab) as line, lab.powered("tiny"):
        stop_autoboot(line)
    assert max(naps_s) < 0.01


def test_the_access_log_says_which_process_did_what_but_not_what_it_typed(lab, wait_until):
    path, since_ns = lab.state_dir / "boards/tiny/access.jsonl", time.monotonic_ns()
    switch = f"http://127.0.0.1:{lab.ports[0]}/boards/tiny/power"
    switch_off = f"import requests; requests.put('{switch}', data=b'0').raise_for_status()"

    def logged():
        entries = [json.loads(line) for line in path.read_text().splitlines()]
        entries.sort(key=lambda entry: entry["monotonic_ns"])
        new = (entry for entry in entries if entry["monotonic_ns"] > since_ns)
        return [what for what, _ in groupby((entry["event"], entry["pid"]) for entry in new)]

    with console(lab) as line:
        lab.http("PUT", "/boards/tiny/power", b"1")
        stop_autoboot(line)
        line.write(b"echo my-password\n")
        expect(line, b"\nmy-password")
        with subprocess.Popen([sys.executable, "-c", switch_off], env={"no_proxy": "*"}) as other:
            assert other.wait(60) == 0

    me = os.getpid()
    expected = [("connect", me), ("on", me), ("type", me), ("off", other.pid), ("disconnect", me)]
    wait_until(lambda: logged() == expected)
    assert "my-password" not in path.read_text()


def test_a_full_access_log_is_set_aside(tmp_path, monkeypatch):
    monkeypatch.setattr(access_log, "MAX_LOG_BYTES", 10)
    for _ in range(3):
        AccessLog(tmp_path / "access.jsonl")
    lines = {path.name: path.read_text().count("\n") for path in tmp_path.iterdir()}
    assert lines == {"access.jsonl": 1, "access.old.jsonl": 1}


def test_a_web_page_can_neither_switch_nor_type(lab):
    with pytest.raises(HTTPError, match="403"):
        lab.http("PUT", "/boards/tiny/power", b"1", {"Origin": "http://localhost:8000"})
    assert not lab.is_on("tiny")

    with console(lab) as line, lab.powered("tiny"):
        stop_autoboot(line)
        with socket.create_connection(("127.0.0.1", lab.ports[3]), timeout=30) as browser:
            browser.sendall(b"POST / HTTP/1.1\r\n\r\necho from-a-page\n")
            while browser.recv(4096):
                pass
        line.write(b"echo from-a-person\n")
        assert b"from-a-page" not in expect(line, b"\nfrom-a-person")


def test_a_reader_that_never_reads_holds_nobody_up(tmp_path):
    async def scenario():
        port = SerialPort(lambda data: None, AccessLog(tmp_path / "access.jsonl"))
        server = await asyncio.start_server(port.serve_client, "127.0.0.1", 0)
        address = server.sockets[0].getsockname()
        clients = [await asyncio.open_connection(*address) for _ in range(2)]
        for reader, _ in clients:
            await reader.read(4096)  # the Telnet greeting
        (stuck, _), (eager, _) = clients
        line, count = b"x" * 50_000 + b"\n", 1000
        for _ in range(count):
            port.broadcast(line)
            assert (await eager.readline()).endswith(line)
        await port.disconnect_all()
        server.close()
        assert len(await stuck.read()) < count * len(line) / 2
        for _, writer in clients:
            writer.close()

    asyncio.run(asyncio.wait_for(scenario(), 60))


def test_a_qemu_that_dies_shows_as_off(lab, wait_until):
    with lab.powered("tiny"):
        os.kill(lab.qemu_pid("tiny"), signal.SIGKILL)
        wait_until(lambda: not lab.is_on("tiny"))
    assert lab.power_log("tiny")[-1]["cause"] == "QEMU ended with status -9"


@pytest.mark.parametrize(("signum", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 0)])
def test_qemu_ends_with_the_daemon(spare_lab, wait_until, signum, status):
    spare_lab.start_daemon()
    spare_lab.http("PUT", "/boards/tiny/power", b"1")
    qemu = spare_lab.qemu_pid("tiny")
    assert is_running(qemu)
    with console(spare_lab):
        spare_lab.processes["daemon"].send_signal(signum)
        assert spare_lab.processes["daemon"].wait(30) == status
    wait_until(lambda: not is_running(qemu))
    assert (spare_lab.folder / "daemon.log").read_text() == ""


def test_a_taken_port_is_named(lab, tmp_path):
    with pytest.raises(LabError, match=f"Cannot listen on 127.0.0.1:{lab.ports[0]}"):
        virtual.serve(lab.inventory, state_dir=tmp_path, ports=lab.ports)
