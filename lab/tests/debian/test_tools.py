# SPDX-License-Identifier: Apache-2.0
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from boardyard_lab.debian import ToolSet, installed, provide
from boardyard_lab.errors import LabError

GREETER = ToolSet("greeter", ("greeter",), {"greet": '"$root/usr/bin/greet"'})
SCRIPT = '#!/bin/sh\necho "$$ $1"; ls "$LD_LIBRARY_PATH"\n'


@pytest.fixture
def greeter_deb(mirror):
    mirror.add("libc6", {"lib/x-linux-gnu/libc.so.6": ""})
    mirror.add("libhi", {"usr/lib/x-linux-gnu/libhi.so.1": ""})
    deb = mirror.add(
        "greeter",
        {"usr/bin/greet-1": SCRIPT},
        links=[("usr/bin/greet", "/usr/bin/greet-1")],
        depends="libhi (>= 1), adduser",
    )
    mirror.publish()
    return deb


def test_program_runs_with_its_own_libraries_but_the_hosts_libc(greeter_deb):
    assert installed(GREETER) is None
    tools = provide(GREETER)
    with subprocess.Popen([tools.program("greet"), "a  b"], stdout=subprocess.PIPE) as process:
        assert process.stdout.read() == b"%d a  b\nlibhi.so.1\n" % process.pid
    assert tools.versions == {"greeter": "1.0", "libc6": "1.0", "libhi": "1.0"}


def test_fetches_once_for_many_callers_and_then_needs_no_mirror(greeter_deb, mirror):
    lines = []
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: provide(GREETER, lines.append), range(4)))
    shutil.rmtree(mirror.folder)
    assert results == [provide(GREETER)] * 4 == [installed(GREETER)] * 4
    assert lines.count("Unpacking 3 packages") == 1


def test_damaged_package_is_refused_and_a_later_fetch_works(greeter_deb):
    whole = greeter_deb.read_bytes()
    greeter_deb.write_bytes(whole[:-1] + b"?")
    with pytest.raises(LabError, match=r"(?s)download from Debian failed.*Hash Sum mismatch"):
        provide(GREETER)
    assert installed(GREETER) is None
    greeter_deb.write_bytes(whole)
    assert provide(GREETER).file("usr/bin/greet").read_text() == SCRIPT


def test_list_signed_by_another_key_is_refused(greeter_deb, mirror, monkeypatch):
    monkeypatch.setenv("BOARDYARD_DEBIAN_KEYRING", str(mirror.new_key("other")))
    with pytest.raises(LabError, match="signed package list"):
        provide(GREETER)


def test_unsigned_list_is_refused(greeter_deb, mirror):
    (mirror.folder / "dists/bookworm/Release.gpg").unlink()
    with pytest.raises(LabError, match=r"(?s)signed package list.*not signed"):
        provide(GREETER)


def test_cache_that_programs_cannot_run_from_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDYARD_CACHE", str(tmp_path / "a:b"))
    with pytest.raises(LabError, match="Set BOARDYARD_CACHE"):
        provide(GREETER)
