# SPDX-License-Identifier: Apache-2.0
"""Shielded programs beside the same under Linux alone, with manifests from `boardyard manifest`."""

import secrets
import shlex
import subprocess
import sys
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

from boardyard_lab.building import Inputs
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import COMPILERS, provide
from boardyard_schemas.recordings import signing

KEY = signing.new_key()
NUMBERS = count()


@dataclass
class Shielding:
    booted: object
    folder: Path
    device_key: str

    def manifest(self, *words, key="lab.pem", device_key=None, change=lambda data: data):
        """Its path on the board."""
        name = f"{next(NUMBERS)}.manifest"
        command = [sys.executable, "-m", "boardyard", "manifest", "make", *words, "--root", "root"]
        command += ["--device-key", device_key or self.device_key, "--sign-with", key]
        subprocess.run([*command, "--key-file", "key", "--out", name], cwd=self.folder, check=True)
        (self.folder / name).write_bytes(change((self.folder / name).read_bytes()))
        self.booted.runner.put(self.folder / name, f"/tmp/{name}")
        return f"/tmp/{name}"


@pytest.fixture(scope="module")
def shielding(boot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trustshadow")
    signing.save_key(KEY, folder / "lab.pem")
    (folder / "key").write_text(bytes(range(32)).hex())  # that of the kept protected files
    gcc = provide(COMPILERS).program("aarch64-linux-gnu-gcc")
    source = Path(__file__).with_name("exercises.c")
    with boot("lab-trustshadow", "cloud", Inputs(bytes.fromhex(signing.public_hex(KEY)))) as booted:
        for name, flags in (("static", ["-static"]), ("dynamic", [])):
            subprocess.run([gcc, "-O1", "-w", *flags, source, "-o", folder / name], check=True)
            booted.runner.put(folder / name, f"/tmp/{name}", executable=True)
        booted.output("echo 1 >/sys/devices/system/cpu/cpufreq/boost; echo first >/tmp/settings")
        booted.output(
            "tar -cf root.tar -C / lib usr/bin usr/lib tmp/static tmp/dynamic tmp/settings"
        )
        booted.runner.get("/tmp/root.tar", folder / "root.tar", limit_bytes=1 << 30)
        (folder / "root").mkdir()
        subprocess.run(["tar", "-xf", "../root.tar"], cwd=folder / "root", check=True)
        yield Shielding(booted, folder, booted.output("trustshadow --device-key").strip())


@pytest.fixture(scope="module")
def booted(shielding):
    return shielding.booted


@pytest.fixture(scope="module")
def launchers(shielding):
    words = ("busybox", "/tmp/static", "/tmp/dynamic", "--data", "/tmp/settings")
    words += ("--protect", "/tmp/safe")
    return {
        "encrypted": f"trustshadow {shielding.manifest(*words)}",
        "shielded": f"trustshadow {shielding.manifest(*words, '--clear-memory')}",
    }


@pytest.fixture
def shield(launchers):
    return launchers["encrypted"]


def new_box(booted):
    """A protected folder that no run has used."""
    booted.output(f"mkdir -p {(box := f'/tmp/safe/{next(NUMBERS)}/box')}")
    return box


@pytest.mark.parametrize(("linking", "mode"), [("dynamic", "encrypted"), ("static", "shielded")])
@pytest.mark.parametrize("part", ["threads", "signals", "memory", "files", "sockets", "processes"])
def test_a_program_sees_what_it_would_under_linux(booted, launchers, part, linking, mode):
    def run(launcher):
        return booted.run(f"cd {new_box(booted)}; {launcher} /tmp/{linking} {part}; echo ended $?")

    native = run("")
    assert native[1].count("\n") > 4
    assert run(launchers[mode]) == native


def test_random_bytes_do_not_come_from_linux(booted, shield):
    false_device = "mount --bind /dev/zero /dev/urandom"
    script = (
        f"{false_device}; for i in 1 2; do {shield} /tmp/static random; done; /tmp/static random"
    )
    *ours, _, linuxs = booted.output(f"unshare -m sh -c {shlex.quote(script)}").split()
    assert (len({*ours, linuxs}), linuxs) == (5, "0")


def test_a_call_that_is_not_covered_fails_and_is_logged_once(booted, shield):
    said = booted.output(f"{shield} /tmp/static uncovered")
    assert said.count("= -1 Function not implemented") == 3
    assert said.count("system call 117 is not covered") == 1
    assert "= -1 Permission denied" in said
    assert "= -1 Bad address" in said
    booted.board.rig.run_on_console("true", Deadline(30))  # the console is read only meanwhile
    assert b"secure: trustshadow: system call 117 is not covered" in booted.console


@pytest.mark.parametrize("is_shielded", [False, True])
def test_linux_never_holds_a_shielded_programs_registers(booted, shield, is_shielded):
    text = secrets.token_hex(8)
    with booted.board.connect() as runner:
        command = f"{shield * is_shielded} /tmp/static registers {text}; echo $?"
        program = runner.attach(command, cwd="/tmp")
    with program:
        program.settimeout(60)
        assert program.recv(1)
        booted.output("sleep 0.2")
        found = booted.board.rig.probe().search(bytes(byte + 1 for byte in text.encode()))
        program.sendall(b"!")
        assert program.recv(1) == b"0"
    assert found.in_memory == 0 if is_shielded else found.in_memory >= 2


def test_only_what_the_manifest_names_can_run(booted, shield):
    status, said = booted.run(f"{shield} sh -c 'sqlite3 --version'")
    assert (status, "sqlite3 is not in the manifest" in said) == (126, True)
    status, said = booted.run(f"cp /usr/bin/sqlite3 ls && {shield} ./ls")
    assert (status, said) == (113, "trustshadow: check failed: public-page\n")


def test_a_file_that_is_measured_cannot_change(booted, shield):
    assert booted.output(f"{shield} cat settings") == "first\n"
    status, said = booted.run(f"echo other >settings; {shield} cat settings")
    assert (status, said) == (113, "trustshadow: check failed: public-page\n")


@pytest.mark.parametrize(
    ("deed", "check"),
    [
        ("cp b a", "protected-file"),
        ("cp old a", "protected-file-version"),
        ("rm a", "protected-file-version"),
        (": >a", "protected-file-version"),
        ("truncate -s 1000 a", "protected-file"),
        ("$SHIELD rm a; cp old a", "protected-file-version"),
    ],
)
def test_a_protected_file_cannot_be_swapped_emptied_or_brought_back(booted, shield, deed, check):
    start = f"cd {new_box(booted)}; SHIELD='{shield}'"
    booted.output(f"{start}; $SHIELD sh -c 'echo 1 >a; echo 2 >b'; cp a old")
    assert booted.output(f"{start}; $SHIELD sh -c 'echo 3 >a; cat a b'") == "3\n2\n"
    assert booted.run(f"{start}; {deed}; $SHIELD cat a") == (
        113,
        f"trustshadow: check failed: {check}\n",
    )


def test_no_other_name_leads_into_a_protected_file_in_the_clear(booted, shield):
    box = new_box(booted)
    script = (
        "exec >log; echo secret >/dev/stdout; ! ln -s $PWD/log /tmp/link; mkfifo pipe; ! cat pipe"
    )
    booted.output(f"cd {box}; {shield} sh -ec '{script}'")
    assert booted.output(f"cd {box}; head -c 8 log; {shield} cat log") == "TSFILE01secret\n"


def test_only_a_plain_files_descriptor_can_be_sent(booted, shield):
    def sent(path):
        return booted.output(f"{shield} /tmp/static send {path}").rpartition(" = ")[2].strip()

    assert sent("/tmp/plain") == "5"
    for path in (f"{new_box(booted)}/secret", "/tmp/settings", "/dev/urandom"):
        assert sent(path) == "-1 Invalid argument"


def test_a_folder_above_a_protected_file_moves_with_it(booted, shielding):
    words = ("busybox", "--protect", "/tmp/before/vault", "--protect", "/tmp/after/vault")
    script = "mkdir -p before/vault; echo kept >before/vault/a; mv before after; cat after/vault/a"
    assert booted.output(f"trustshadow {shielding.manifest(*words)} sh -ec '{script}'") == "kept\n"


def test_a_protected_file_of_version_1_is_read_and_added_to(booted, shield):
    """It was sealed apart from the runtime, by what the format's page says."""
    booted.output("mkdir -p /tmp/safe")
    booted.runner.put(Path(__file__).with_name("protected-file-1.bin"), "/tmp/safe/released")
    said = booted.output(f"cd /tmp/safe; {shield} sh -c 'echo 1201 >>released; cat released'")
    assert said.split() == [str(number) for number in range(1, 1202)]


def test_linux_cannot_hide_a_protected_file(booted, shield):
    booted.output(f"cd {(box := new_box(booted))}; {shield} touch journal; rm journal")
    assert booted.run(f"{shield} test -e {box}/journal")[0] == 113


def test_linux_cannot_add_a_library(booted, shield):
    preload = "LD_PRELOAD=/usr/lib/aarch64-linux-gnu/libz.so.1"
    assert booted.output(f"{preload} {shield} echo alone") == "alone\n"
    assert "failed to map" in booted.output(f"{shield} sh -c '{preload} /tmp/dynamic arguments'")


@pytest.mark.parametrize("mode", ["encrypted", "shielded"])
def test_a_program_that_takes_all_memory_ends_alone(booted, launchers, mode):
    ended = booted.run(f"{launchers[mode]} /tmp/static greed")
    assert ended == (113, "trustshadow: check failed: out-of-memory\n")
    assert booted.output(f"{launchers[mode]} sh -c 'echo still | cat'") == "still\n"


def test_a_manifest_can_fix_the_command(booted, shielding):
    manifest = shielding.manifest("/tmp/static", "--only", "/tmp /tmp/static arguments")
    start = f"A=1 trustshadow {manifest} /tmp/static"
    assert booted.output(f"{start} arguments").startswith("[/tmp/static][arguments] (null)")
    assert booted.run(f"{start} files") == (113, "trustshadow: check failed: arguments\n")


def test_a_manifest_that_is_not_for_this_board_is_refused(booted, shielding):
    signing.save_key(signing.new_key(), shielding.folder / "other.pem")
    for options, why in (
        ({"key": "other.pem"}, "not signed with the key"),
        ({"change": lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:]}, "not signed"),
        ({"change": lambda data: data[:-1]}, "damaged"),
        ({"device_key": "09" + "00" * 31}, "not wrapped for this board"),
    ):
        manifest = shielding.manifest("/tmp/static", **options)
        status, said = booted.run(f"trustshadow {manifest} /tmp/static arguments")
        assert (status, why in said) == (125, True)


def test_programs_that_are_killed_leave_nothing_behind(booted, shield):
    """More than the runtime has room for at once."""
    script = "for i in $(seq 70); do (while :; do :; done) & kill -9 $!; wait; done; echo done"
    assert booted.output(f"{shield} sh -c '{script}' 2>/dev/null", 200) == "done\n"
