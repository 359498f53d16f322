# SPDX-License-Identifier: Apache-2.0
import socket

from e2e.harness.processes import is_running


def test_bytes_pass_both_ways_unchanged_and_the_socket_ends_with_the_command(runner, tmp_path):
    with runner.attach("head -c 256; echo unheard >&2; pwd", cwd=str(tmp_path)) as link:
        link.sendall(bytes(range(256)))
        assert link.makefile("rb").read() == bytes(range(256)) + f"{tmp_path}\n".encode()


def test_a_command_can_still_answer_once_its_input_has_ended(runner, tmp_path):
    with runner.attach("wc -c", cwd=str(tmp_path)) as link:
        link.sendall(b"abc")
        link.shutdown(socket.SHUT_WR)
        assert link.makefile().read().strip() == "3"


def test_nothing_outlives_the_connection(runner, tmp_path, until):
    with runner.attach("sleep 600 & echo $!; wait", cwd=str(tmp_path)) as link:
        pid = int(link.recv(100))
        assert is_running(pid)
    until(lambda: not is_running(pid))
